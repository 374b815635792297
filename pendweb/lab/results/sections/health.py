"""How good the recording is."""

from pendweb.formats.figures import Table
from pendweb.lab.results.run import MeasuredRun
from pendweb.lab.view import Text, View
from pendweb.records import Clock
from pendweb.words.language import phrase, say

CLOCKS: dict[Clock, str] = {
    "file": phrase("the file's timestamps"),
    "capture": phrase("the camera's capture times"),
    "media": phrase("the video stream's clock"),
    "display": phrase("the screen's clock, good to about 17 ms"),
    "table": phrase("the table's times"),
}


def health_view(run: MeasuredRun) -> View:
    meaning = say("A good run has few gaps, and its points lie within about 1 % of the amplitude from the fit.")
    return {"health-meaning": Text(meaning), "health-table": health_table(run)}


def health_table(run: MeasuredRun) -> Table:
    swing, health = run.swing, run.swing.health
    gaps = say("{gaps}, the longest {longest:.2f} s", gaps=health.gaps, longest=health.longest_gap_s)
    residual = say("{percent:.2f} % of the amplitude", percent=100 * health.residual_share_of_amplitude)
    rows = (
        (say("Stretch"), say("{start:.1f} to {end:.1f} s", start=swing.start_s, end=swing.end_s)),
        (say("Clock"), say(CLOCKS[health.clock])),
        (say("Frame rate"), say("{rate:.1f} a second", rate=health.frame_rate_hz)),
        (say("Gaps"), gaps if health.gaps else say("none")),
        (say("Tracked"), say("{percent:.1f} % of the frames", percent=100 * health.tracked_share)),
        (say("Residual"), residual),
    )
    return Table(("", ""), rows)


def health_line(run: MeasuredRun) -> Text:
    health = run.swing.health
    words = say(
        "Timed by {clock}: {rate:.0f} frames a second, {tracked:.0f} % tracked. Gaps: {gaps}. "
        "Residual: {residual:.2f} % of the amplitude.",
        clock=say(CLOCKS[health.clock]),
        rate=health.frame_rate_hz,
        tracked=100 * health.tracked_share,
        gaps=health.gaps,
        residual=100 * health.residual_share_of_amplitude,
    )
    return Text(words)
