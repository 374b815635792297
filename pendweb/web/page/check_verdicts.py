"""What the trials of "Check this device" mean, and their report. Needs neither the browser nor the engine."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Facts = dict[str, Any]
else:
    Facts = dict

phrase = str  # marks a sentence for translation; the page's own `phrase` comes with the browser

TRIALS = ("storage", "videos", "engine", "camera", "sample")
GOOD, LIMITED, BAD, SKIPPED = "good", "limited", "bad", "skipped"
MOST_SAMPLE_ERROR = 0.001
# In dim light a camera drops to 10 to 16 frames a second. Far below that, a swing has too few to be found.
GOOD_RATE_HZ, LEAST_RATE_HZ = 20, 8
# A few seconds show a clock that is plainly wrong, and nothing finer.
MOST_CLOCK_ERROR = 0.05
# Two ways to reduce one picture differ by less than this many grey levels, on average.
MOST_DIFFERENCE = 10
# Room for the offline copy of the site, and for a term's runs.
LEAST_FREE_MB = 50


class Finding:
    """The sentence is a phrase, for the page to translate and then fill with the fields."""

    def __init__(self, level: str, sentence: str, **fields: object) -> None:
        self.level, self.sentence, self.fields = level, sentence, fields


def judge(trial: str, facts: Facts) -> Finding:
    if facts.get("failure") == "no-engine":
        return Finding(SKIPPED, phrase("Not tried, since the laboratory did not start."))
    return {"storage": _storage, "videos": _videos, "engine": _engine, "camera": _camera, "sample": _sample}[trial](
        facts
    )


def verdict(results: dict[str, Facts]) -> Finding:
    levels = {trial: judge(trial, results[trial]).level for trial in TRIALS}
    if levels["engine"] == BAD:
        return Finding(BAD, phrase("This device cannot measure until the laboratory starts."))
    if levels["sample"] == BAD or levels["camera"] == levels["videos"] == BAD:
        return Finding(BAD, phrase("This device will not do for filming. Try another browser or another device."))
    if levels["sample"] != GOOD:
        return Finding(LIMITED, phrase("The check could not be finished. Close other apps, then check again."))
    if levels["camera"] == BAD:
        return Finding(LIMITED, phrase("This device can measure video files, but the live camera did not pass."))
    if any(level != GOOD for level in levels.values()):
        return Finding(LIMITED, phrase("This device will do, within the limits below."))
    return Finding(GOOD, phrase("This device will do."))


def report(device: Facts, results: dict[str, Facts]) -> str:
    """In English whatever the page's language, for those who will read it."""
    lines = ["pendweb device check: " + verdict(results).sentence, "", "device"] + _listed(device)  # noqa: RUF005
    for trial in TRIALS:
        lines.append(f"{trial}: {judge(trial, results[trial]).level}")
        lines += _listed(results[trial])
    return "\n".join(lines)


def frame_facts(frames: list[list[float]]) -> Facts:
    """From each frame's stamp in seconds, its number, and the second at which the page got it."""
    if len(frames) < 3 or frames[-1][0] <= frames[0][0]:
        return {"failure": "no-picture"}
    first, last, third = frames[0], frames[-1], len(frames) // 3
    # A busy page only ever adds delay, so the promptest frames are the ones to hold the two clocks together by.
    early, late = (min(some, key=lambda frame: frame[2] - frame[0]) for some in (frames[:third], frames[-third:]))
    return {
        "rate_hz": (last[1] - first[1]) / (last[0] - first[0]),
        "seen_rate_hz": (len(frames) - 1) / (last[0] - first[0]),
        "longest_gap_s": max(frames[index][0] - frames[index - 1][0] for index in range(1, len(frames))),
        "clock_speed": (late[0] - early[0]) / max(late[2] - early[2], 0.001),
    }


def _listed(facts: Facts) -> list[str]:
    return [f"  {name}: {_short(facts[name], 7 if 'period' in name else 4)}" for name in sorted(facts)]


def _short(value: object, digits: int) -> str:
    if not isinstance(value, float):
        return str(value)
    return ("{:." + str(digits) + "g}").format(value) if value < 100 else str(round(value))


def _storage(facts: Facts) -> Finding:
    if "failure" in facts:
        return Finding(LIMITED, phrase("Runs cannot be kept here. Download the notebook before you close the page."))
    if facts.get("free_mb", LEAST_FREE_MB) < LEAST_FREE_MB:
        return Finding(LIMITED, phrase("There is little room left for runs. Free some space on this device."))
    return Finding(GOOD, phrase("Runs can be kept on this device."))


def _videos(facts: Facts) -> Finding:
    """Each format's fact is the way that read it, or else why none did."""
    ways = {name: facts.get(name) for name in ("H.264", "HEVC", "VP9")}
    read = sorted(name for name, way in ways.items() if way in ("decoder", "element"))
    formats = ", ".join(read)
    if not read:
        return Finding(BAD, phrase("No video file could be read. Use the live camera, or another browser."))
    if "H.264" not in read:
        sentence = phrase("Only {formats} videos can be read, and most phones film in H.264. Try another browser.")
        return Finding(LIMITED, sentence, formats=formats)
    if ways["H.264"] == "element":
        return Finding(LIMITED, phrase("Videos can be read, but slowly: {formats}. Keep them short."), formats=formats)
    return Finding(GOOD, phrase("Videos can be read: {formats}."), formats=formats)


def _engine(facts: Facts) -> Finding:
    if "failure" not in facts:
        return Finding(GOOD, phrase("The laboratory starts."))
    if facts["failure"] in ("download", "stalled"):
        return Finding(
            BAD, phrase("The laboratory did not finish loading. Check the connection, then reload the page.")
        )
    return Finding(
        BAD, phrase("The laboratory crashed. Close other tabs, or update the browser, then reload the page.")
    )


def _sample(facts: Facts) -> Finding:
    if facts.get("failure") == "stalled":
        return Finding(LIMITED, phrase("The sample took too long, so its result is unknown."))
    if (
        not facts.get("period_s")
        or "failure" in facts
        or abs(facts["period_s"] / facts["true_period_s"] - 1) > MOST_SAMPLE_ERROR
    ):
        return Finding(BAD, phrase("The sample did not give its true period. Do not trust results from this browser."))
    return Finding(GOOD, phrase("The sample gave its true period."))


def _camera(facts: Facts) -> Finding:
    """The gravest thing that is wrong with it."""
    if "failure" in facts:
        return Finding(BAD, facts.get("advice") or phrase("The camera's trial broke off. Check again."))
    if facts.get("looks_turned") or facts["difference_from_screen"] > MOST_DIFFERENCE:
        return Finding(
            BAD, phrase("The camera's picture is read wrongly. Film with the camera app, and open the file.")
        )
    if abs(facts["clock_speed"] - 1) > MOST_CLOCK_ERROR:
        return Finding(BAD, phrase("The camera's clock runs wrongly. Film with the camera app, and open the file."))
    return _pace(facts)


def _pace(facts: Facts) -> Finding:
    # The page reads one frame while the engine tracks the one before.
    affordable_hz = min(facts["seen_rate_hz"], 1000 / max(facts.get("read_ms", 0), facts.get("track_ms", 0), 1))
    level, rate = LIMITED if affordable_hz >= LEAST_RATE_HZ else BAD, round(affordable_hz)
    if facts["rate_hz"] < GOOD_RATE_HZ and affordable_hz >= min(LEAST_RATE_HZ, facts["seen_rate_hz"]):
        sentence = phrase(
            "The camera gives only {rate} frames a second. More light makes it faster, and the bob sharper."
        )
        return Finding(level, sentence, rate=round(facts["rate_hz"]))
    if affordable_hz < GOOD_RATE_HZ:
        sentence = phrase("Only about {rate} frames a second can be followed live. A video file loses none.")
        return Finding(level, sentence, rate=rate)
    if facts["clock"] == "display":
        return Finding(LIMITED, phrase("Frames are timed by the screen, which is less exact. Record more swings."))
    return Finding(GOOD, phrase("The camera gives {rate} frames a second."), rate=round(facts["rate_hz"]))
