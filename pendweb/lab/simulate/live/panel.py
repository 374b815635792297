"""The live view: one method on a simple pendulum, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass

from pendweb.lab.events import Effect, Event, Pressed, Tick
from pendweb.lab.job import Job
from pendweb.lab.simulate.animation.panel import AnimatedPanel
from pendweb.lab.simulate.live.overlay import MeasuredSwing, Overlay, lay_over
from pendweb.lab.simulate.live.scene import LiveScene
from pendweb.lab.view import Part, Progress, Shown, Text, View
from pendweb.solvers.run import Run
from pendweb.words import explain


@dataclass(frozen=True)
class OverlayRequested(Event):
    """From the Measure panel: simulate this swing, and lay the one over the other."""

    swing: MeasuredSwing


class LivePanel(AnimatedPanel[LiveScene]):
    """With a measured swing handed to it, every change of settings is also laid over that measurement."""

    def __init__(self) -> None:
        self._measured: MeasuredSwing | None = None
        self._release_s = 0.0
        self._job: Job[Overlay] | None = None
        self._overlay: dict[str, Part] = {}
        self._overlaid_run: Run | None = None
        super().__init__("simulate", LiveScene)
        self._on_change(OverlayRequested, self._take_measurement)
        self._on_change(Pressed, self._forget_measurement, "forget-overlay")

    @property
    def wants_ticks(self) -> bool:
        return super().wants_ticks or bool(self._job and self._job.running)

    def view(self) -> View:
        if self._job is None:
            return super().view()
        progress = {"overlay-progress": Progress(self._job.share)} if self._job.running else {}
        return {**super().view(), "overlay": Shown(), **self._overlay, **progress}

    def _take_measurement(self, event: OverlayRequested) -> None:
        self._measured, self._overlay = event.swing, {}
        self._release_s, angle_rad = event.swing.first_standstill()
        self._load("")
        self.scene.pendulum_form.fill(event.swing.pendulum, angle_rad)
        self._restart()

    def _forget_measurement(self, _: Pressed) -> None:
        self._measured = self._job = None

    def _choose_preset(self, event: Pressed) -> None:
        self._forget_measurement(event)
        super()._choose_preset(event)

    def _show_change(self) -> Sequence[Effect]:
        if self._measured and self.scene.run is not self._overlaid_run:
            self._overlaid_run = self.scene.run
            self._job = Job(lay_over(self._measured, self._release_s, self.scene.release, self.solver))
        return super()._show_change()

    def _tick(self, event: Tick) -> None:
        super()._tick(event)
        if self._job and self._job.running:
            self._job.do_a_slice()
            self._show(self._job)

    def _reword(self) -> None:
        if self._job:
            self._show(self._job)

    def _show(self, job: Job[Overlay]) -> None:
        if job.result:
            self._overlay = {"overlay-plot": job.result.plot()}
        elif job.refusal:
            self._overlay = {"overlay-trouble": Text(explain(job.refusal), state="failed")}
