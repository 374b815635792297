"""The double pendulum in the simulator: its animation, and the Monte Carlo forecast below it."""

from collections.abc import Sequence

from pendweb.lab.downloads import CsvStyle
from pendweb.lab.events import Effect, Event
from pendweb.lab.simulate.animation.panel import AnimatedPanel
from pendweb.lab.simulate.double.forecast import ForecastSection
from pendweb.lab.simulate.double.scene import DoubleScene
from pendweb.lab.view import Button, View


class DoublePanel(AnimatedPanel[DoubleScene]):
    def __init__(self) -> None:
        self._forecast = ForecastSection()
        self._csv_style = CsvStyle()
        super().__init__("simulate/double", DoubleScene)

    @property
    def wants_ticks(self) -> bool:
        return super().wants_ticks or self._forecast.is_running

    def handle(self, event: Event) -> Sequence[Effect]:
        scene = self.scene
        match event.name:
            case "forecast" if self._can_forecast:
                self._forecast.start(scene.body_form, scene.start_form.state, scene.looks.numbers)
            case "cancel":
                self._forecast.cancel()
            case "tick":
                self._forecast.work()
            case "language":
                self._forecast.redraw()
            case "csv-style":
                self._csv_style.choose(event.text)
            case "download":
                return self._forecast.download(self._csv_style)
        subject = self._subject
        effects = super().handle(event)
        if event.name != "tick" and self._subject != subject:
            self._forecast.cancel()  # its bands belong to another pendulum
        return effects

    def view(self) -> View:
        forecast = Button(enabled=self._can_forecast and not self._forecast.is_running)
        return {**super().view(), **self._forecast.view(), "forecast": forecast, "csv-style": self._csv_style.view()}

    @property
    def _can_forecast(self) -> bool:
        return not self._has_errors

    @property
    def _subject(self) -> object:
        return self.scene.body_form.values(), self.scene.start_form.state
