"""The live view: one method on a simple pendulum, step by step."""

from collections.abc import Sequence

from pendweb.lab.events import Effect, Event
from pendweb.lab.job import Job
from pendweb.lab.simulate.animation.panel import AnimatedPanel
from pendweb.lab.simulate.live.overlay import MeasuredSwing, Overlay, lay_over
from pendweb.lab.simulate.live.scene import LiveScene
from pendweb.lab.view import Part, Progress, Shown, Text, View
from pendweb.words import explain


class LivePanel(AnimatedPanel[LiveScene]):
    """With a measured swing handed to it, every change of settings is also laid over that measurement."""

    def __init__(self) -> None:
        self._measured: MeasuredSwing | None = None
        self._release_s = 0.0
        self._job: Job[Overlay] | None = None
        self._overlay: dict[str, Part] = {}
        super().__init__("simulate", LiveScene)

    @property
    def wants_ticks(self) -> bool:
        return super().wants_ticks or bool(self._job and self._job.running)

    def handle(self, event: Event) -> Sequence[Effect]:
        run = self.scene.run
        effects = super().handle(event)
        if self._measured and self.scene.run is not run:
            self._job = Job(lay_over(self._measured, self._release_s, self.scene.release, self.solver))
        elif self._job and (event.name == "language" or (event.name == "tick" and self._job.running)):
            self._job.do_a_slice()
            self._show(self._job)
        return effects

    def view(self) -> View:
        if self._job is None:
            return super().view()
        progress = {"overlay-progress": Progress(self._job.share)} if self._job.running else {}
        return {**super().view(), "overlay": Shown(), **self._overlay, **progress}

    def _act(self, event: Event) -> None:
        if isinstance(event.payload, MeasuredSwing):
            self._measured, self._overlay = event.payload, {}
            self._release_s, angle_rad = event.payload.first_standstill()
            self._load("")
            self.scene.pendulum_form.fill(event.payload.pendulum, angle_rad)
            self._restart()
            return
        if event.name in ("forget-overlay", "preset"):
            self._measured = self._job = None
        super()._act(event)

    def _show(self, job: Job[Overlay]) -> None:
        if job.result:
            self._overlay = {"overlay-plot": job.result.plot()}
        elif job.refusal:
            self._overlay = {"overlay-trouble": Text(explain(job.refusal), state="failed")}
