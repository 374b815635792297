"""The double pendulum in the simulator: its animation, and the Monte Carlo forecast below it."""

from collections.abc import Sequence

from pendweb.lab.events import Effect, Pressed, Tick
from pendweb.lab.simulate.animation.panel import AnimatedPanel
from pendweb.lab.simulate.double.forecast import ForecastSection
from pendweb.lab.simulate.double.scene import DoubleScene
from pendweb.lab.view import Button, View


class DoublePanel(AnimatedPanel[DoubleScene]):
    def __init__(self) -> None:
        self._forecast = ForecastSection()
        super().__init__("simulate/double", DoubleScene)
        self._forecast_subject = self._subject
        self._forecast.register(self.handlers)
        self.handlers.on(Pressed, self._start_forecast, "forecast")

    @property
    def wants_ticks(self) -> bool:
        return super().wants_ticks or self._forecast.is_running

    def view(self) -> View:
        forecast = Button(enabled=self._can_forecast and not self._forecast.is_running)
        return {**super().view(), **self._forecast.view(), "forecast": forecast}

    def _start_forecast(self, _: Pressed) -> None:
        if self._can_forecast:
            self._forecast_subject = self._subject
            self._forecast.start(self.scene.body_form, self.scene.start_form.state, self.scene.looks.numbers)

    def _show_change(self) -> Sequence[Effect]:
        if self._subject != self._forecast_subject:
            self._forecast.cancel()  # its bands belong to another pendulum
        return super()._show_change()

    def _tick(self, event: Tick) -> None:
        self._forecast.work()
        super()._tick(event)

    def _reword(self) -> None:
        self._forecast.redraw()

    @property
    def _can_forecast(self) -> bool:
        return not self._has_errors

    @property
    def _subject(self) -> object:
        return self.scene.body_form.values(), self.scene.start_form.state
