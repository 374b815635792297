"""The Monte Carlo section of the double pendulum: its settings, its progress and its bands."""

from collections.abc import Sequence

import numpy as np

from pendweb.analysis.monte_carlo import FEWEST_RUNS, MOST_RUNS, Band, Forecast, monte_carlo
from pendweb.experiments.double.bands import band_curves
from pendweb.formats.figures import Plot, Table
from pendweb.lab.downloads import CsvStyle
from pendweb.lab.events import Download, Edited, Handlers, Pressed
from pendweb.lab.form import Form
from pendweb.lab.job import Job
from pendweb.lab.simulate.double_form import DoubleForm
from pendweb.lab.simulate.forms import of_subject
from pendweb.lab.view import Button, Part, Progress, Shown, Text, View
from pendweb.words import explain
from pendweb.words.language import number, phrase, say
from pendweb.words.numbers import CENTIMETRE, DEGREE, NumberRule

FORECAST_RULES = {
    "runs": NumberRule(1000, least=FEWEST_RUNS, most=MOST_RUNS, whole=True),
    "forecast-duration": NumberRule(5, least=0.1, most=60, positive=True),
    "seed": NumberRule(1, least=0, most=10**9, whole=True),
}
MOMENTS = 301
SOURCE_NAMES = {
    "upper_mass_kg": phrase("Mass of the upper link"),
    "lower_mass_kg": phrase("Mass of the lower link"),
    "upper_length_m": phrase("Length of the upper link"),
    "lower_length_m": phrase("Length of the lower link"),
    "angle1_rad": phrase("Starting angle of the upper link"),
    "angle2_rad": phrase("Starting angle of the lower link"),
}


class ForecastSection:
    """Bands outlast a change of the settings, but are then marked stale and cannot be saved."""

    def __init__(self) -> None:
        self.is_stale = self._was_cancelled = False
        self._starts = 0
        self._job: Job[Forecast] | None = None
        self._figures: View = {}
        self._csv_style = CsvStyle()

    def register(self, handlers: Handlers) -> None:
        handlers.on(Pressed, lambda _: self.cancel(), "cancel")
        handlers.on(Pressed, self._download, "download")
        handlers.on(Edited, lambda event: self._csv_style.choose(event.text), "csv-style")

    @property
    def is_running(self) -> bool:
        return self._job is not None and self._job.running

    def start(self, body: DoubleForm, state: Sequence[float], settings: Form) -> None:
        time_s = np.linspace(0, settings["forecast-duration"], MOMENTS)
        runs, seed = int(settings["runs"]), int(settings["seed"])
        self._job = Job(monte_carlo(body.pendulum, body.uncertainties, state, time_s, runs, seed))
        self._figures, self._starts = {}, self._starts + 1
        self.is_stale = self._was_cancelled = False

    def cancel(self) -> None:
        if self.is_running:
            self._job, self._was_cancelled = None, True

    def work(self) -> None:
        if self._job and self._job.running:
            self._job.do_a_slice()
            self.redraw()

    def redraw(self) -> None:
        self._figures = of_subject(self._starts, _figures(self._job.result)) if self._job and self._job.result else {}

    def _download(self, _: Pressed) -> tuple[Download, ...]:
        if self.is_stale or not (self._job and (forecast := self._job.result)):
            return ()
        columns = {"t_s": forecast.time_s}
        for name, band, unit, per_si_unit in (
            ("angle1", forecast.angle1_rad, "deg", 1 / DEGREE),
            ("angle2", forecast.angle2_rad, "deg", 1 / DEGREE),
            ("tip_x", forecast.tip_x_m, "m", 1),
            ("tip_y", forecast.tip_y_m, "m", 1),
        ):
            columns |= {f"{name}_{edge}_{unit}": values * per_si_unit for edge, values in vars(band).items()}
        return (self._csv_style.download("monte-carlo", [*columns], np.array([*columns.values()]).T.tolist()),)

    def view(self) -> View:
        if self._job and self._job.running:
            return {"cancel": Button(), "progress": Progress(self._job.share)}
        if self._was_cancelled:
            return {"forecast-status": Text(say("Cancelled. Change a setting, or run it again."), state="idle")}
        if self.is_stale and self._figures:
            stale = Text(say("These bands belong to earlier settings. Run Monte Carlo again."), state="warning")
            return {**self._figures, "forecast-status": stale, "forecast-results": Shown("stale")}
        if self._job and self._job.refusal and not self.is_stale:
            return {"forecast-status": Text(explain(self._job.refusal), state="failed")}
        return {**self._figures, "download": Button(), "csv-style": self._csv_style.view()}


def _figures(forecast: Forecast) -> dict[str, Part]:
    def plot(band: Band, label: str, unit: str) -> Plot:
        si_per_unit = DEGREE if unit == "°" else CENTIMETRE
        curves = band_curves(forecast.time_s, band, 1 / si_per_unit)
        width = float(band.high95[-1] - band.low95[-1]) / si_per_unit
        summary = say("At the end the 95 % band is {width:.1f}{unit} wide.", width=width, unit=unit)
        return Plot(say("Time (s)"), label, curves, summary)

    figures: dict[str, Part] = {
        "forecast-status": Text(_verdict(forecast), forecast.useful_until_s, "done"),
        "forecast-results": Shown(),
        "angle1-band": plot(forecast.angle1_rad, say("Upper angle (°)"), "°"),
        "angle2-band": plot(forecast.angle2_rad, say("Lower angle (°)"), "°"),
        "tip-x-band": plot(forecast.tip_x_m, say("Tip, to the right (cm)"), " cm"),
        "tip-y-band": plot(forecast.tip_y_m, say("Tip, upwards (cm)"), " cm"),
    }
    if forecast.shares:
        rows = ((say(SOURCE_NAMES[name]), f"{number(100 * share, '.0f')} %") for name, share in forecast.shares.items())
        figures["shares"] = Table(
            (say("Uncertainty, the one that matters most first"), say("Share of the spread")), (*rows,)
        )
    return figures


def _verdict(forecast: Forecast) -> str:
    if not forecast.shares:
        return say("Every run is the same. Give some uncertainty to the masses, lengths or angles.")
    if forecast.useful_until_s is None:
        return say("Two runs in three stay within 10° of the middle to the end, so this motion can be forecast.")
    return say(
        "After {time:.1f} s the runs have spread by more than 10°. "
        "To forecast for longer, measure the first thing in this table better.",
        time=forecast.useful_until_s,
    )
