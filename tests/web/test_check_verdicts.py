import pytest
from pytest import approx

from pendweb.web.page.check_verdicts import frame_facts, judge, report, verdict

GOOD_PHONE = {
    "storage": {"free_mb": 1000},
    "videos": {"H.264": "decoder", "HEVC": "codec", "VP9": "decoder"},
    "engine": {},
    "camera": {
        "clock": "capture",
        "clock_speed": 1.002,
        "rate_hz": 29.9,
        "seen_rate_hz": 29.5,
        "difference_from_screen": 1.5,
        "read_ms": 4.0,
        "track_ms": 12.0,
    },
    "sample": {"period_s": 1.42712, "true_period_s": 1.42709},
}


def phone(**changes):
    return {trial: facts | changes.get(trial, {}) for trial, facts in GOOD_PHONE.items()}


def words(finding):
    return finding.sentence.format(**finding.fields)


def test_a_phone_that_passes_every_trial_will_do():
    assert (verdict(GOOD_PHONE).level, words(verdict(GOOD_PHONE))) == ("good", "This device will do.")


@pytest.mark.parametrize(
    ("trial", "facts", "level", "said", "overall"),
    [
        ("storage", {"failure": "SecurityError"}, "limited", "Download the notebook", "within the limits"),
        ("storage", {"free_mb": 5}, "limited", "little room", "within the limits"),
        ("videos", {"H.264": "element"}, "limited", "slowly", "within the limits"),
        ("videos", {"H.264": "wrong-picture"}, "limited", "Only VP9", "within the limits"),
        ("videos", {"H.264": "stalled", "VP9": "codec"}, "bad", "No video file", "within the limits"),
        ("engine", {"failure": "download"}, "bad", "connection", "until the laboratory starts"),
        ("engine", {"failure": "crash"}, "bad", "crashed", "until the laboratory starts"),
        ("camera", {"failure": "NotAllowedError", "advice": "Allow it."}, "bad", "Allow it.", "video files"),
        ("camera", {"looks_turned": True}, "bad", "read wrongly", "video files"),
        ("camera", {"difference_from_screen": 40}, "bad", "read wrongly", "video files"),
        ("camera", {"clock_speed": 0.5}, "bad", "clock", "video files"),
        ("camera", {"clock": "display"}, "limited", "timed by the screen", "within the limits"),
        ("camera", {"rate_hz": 12, "seen_rate_hz": 12}, "limited", "only 12 frames a second. More light", "limits"),
        ("camera", {"rate_hz": 3, "seen_rate_hz": 3}, "bad", "only 3 frames", "video files"),
        ("camera", {"track_ms": 80}, "limited", "about 12 frames", "within the limits"),
        ("camera", {"seen_rate_hz": 14}, "limited", "about 14 frames", "within the limits"),
        ("camera", {"read_ms": 300, "rate_hz": 15, "seen_rate_hz": 15}, "bad", "about 3 frames", "video files"),
        ("sample", {"period_s": 1.43}, "bad", "Do not trust", "will not do"),
        ("sample", {"period_s": None}, "bad", "Do not trust", "will not do"),
        ("sample", {"failure": "nothing-swings"}, "bad", "Do not trust", "will not do"),
        ("sample", {"failure": "stalled"}, "limited", "unknown", "could not be finished"),
    ],
)
def test_each_fault_is_named_and_decides_the_verdict(trial, facts, level, said, overall):
    results = phone(**{trial: facts})
    finding = judge(trial, results[trial])
    assert finding.level == level
    assert said in words(finding)
    assert overall in words(verdict(results))


def test_with_neither_camera_nor_videos_a_device_will_not_do():
    assert verdict(phone(camera={"failure": "NotFoundError"}, videos={"H.264": "codec", "VP9": "codec"})).level == "bad"


def test_frames_are_counted_by_their_numbers_and_a_busy_page_is_not_a_wrong_clock():
    frames = [[n / 25, n, 100 + n / 25 + (0.3 if n > 70 else 0.01)] for n in range(76) if n % 5 != 2]
    expected = {"rate_hz": 25, "seen_rate_hz": 20, "longest_gap_s": 0.08, "clock_speed": 1}
    assert frame_facts(frames) == approx(expected)


def test_stamps_at_the_claimed_rate_show_as_a_slow_clock():
    assert frame_facts([[n / 60, n, n / 25] for n in range(75)])["clock_speed"] == approx(25 / 60)


def test_a_clock_that_stands_still_is_a_failure():
    assert judge("camera", frame_facts([[0, n, n / 30] for n in range(90)])).level == "bad"


def test_the_report_has_every_trial_even_without_an_engine():
    results = phone(engine={"failure": "crash", "detail": "RangeError"}) | {"sample": {"failure": "no-engine"}}
    lines = report({"cores": 4}, results).splitlines()
    assert {"  cores: 4", "engine: bad", "  detail: RangeError", "sample: skipped", "  rate_hz: 29.9"} <= set(lines)
