"""The form for a row that was timed by hand."""

import re

from pendweb.analysis.stopwatch import TIME_LIMITS_S, Timing
from pendweb.experiments.series.rows import SWINGS_RULE
from pendweb.lab.events import Edited, Handlers
from pendweb.lab.form import Form
from pendweb.lab.view import Field, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.numbers import CENTIMETRE, DEGREE, GRAM, NumberRule

RULES = {
    "timing-length": NumberRule(least=0.1, most=100_000, si_per_unit=CENTIMETRE),
    "timing-swings": NumberRule(default=10, least=SWINGS_RULE.least, most=SWINGS_RULE.most),
    "timing-amplitude": NumberRule(least=0, most=170, si_per_unit=DEGREE),
    "timing-mass": NumberRule(least=0.01, most=1e6, si_per_unit=GRAM),
}
TIME_RULE = NumberRule(least=TIME_LIMITS_S[0], most=TIME_LIMITS_S[1])
# A comma between digits is a decimal mark; before a space it parts two trials.
BETWEEN_TRIALS = re.compile(r",?\s+|;")
MINUTES_AND_SECONDS = re.compile(r"(\d{1,3}):([0-5]\d(?:[.,]\d+)?)")


class StopwatchForm:
    def __init__(self, handlers: Handlers) -> None:
        self._form = Form(RULES)
        self._times = Field("")
        handlers.on(Edited, self._type, *RULES, "timing-times")

    def _type(self, event: Edited) -> None:
        if event.control == "timing-times":
            self._times = Field(event.text)
        else:
            self._form.type(event.control, event.text)

    def take(self) -> Timing | None:
        """The typed row, if it is complete. The times are cleared for the next; the rest often stays the same."""
        length_m, amplitude_rad, mass_kg = (
            self._form.get(f"timing-{name}") for name in ("length", "amplitude", "mass")
        )
        has_errors = any(field.error for field in self._form.view().values())
        if not has_errors and length_m is None and amplitude_rad is None and mass_kg is None:
            self._form.refuse("timing-length", Refusal("timing-nothing-varied"))
            has_errors = True
        try:
            times_s = self._typed_times()
        except Refusal as refusal:
            self._times = Field(self._times.text, explain(refusal))
            return None
        if has_errors:
            return None
        self._times = Field("")
        swings = self._form["timing-swings"]
        return Timing(times_s, swings, length_m=length_m, amplitude_rad=amplitude_rad, mass_kg=mass_kg)

    def view(self) -> View:
        return {**self._form.view(), "timing-times": self._times}

    def _typed_times(self) -> tuple[float, ...]:
        times_s = tuple(filter(None, map(_seconds, BETWEEN_TRIALS.split(self._times.text))))
        if not times_s:
            raise Refusal("timing-no-time")
        return times_s


def _seconds(typed: str) -> float | None:
    """Also as a stopwatch shows it after a minute: 1:02.5."""
    if clock := MINUTES_AND_SECONDS.fullmatch(typed):
        return TIME_RULE.check(60 * int(clock[1]) + float(clock[2].replace(",", ".")))
    return TIME_RULE.read(typed)
