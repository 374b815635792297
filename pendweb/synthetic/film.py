"""A film: frames that are painted when asked for, and the truth about them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pendweb.records import Floats, Frame, Pixels, Track
from pendweb.synthetic.camera import Camera, FrameTiming, Recorder
from pendweb.synthetic.motion import Pendulum, TrueMotion
from pendweb.synthetic.painting import Brush
from pendweb.synthetic.props import add_clutter, bare_wall
from pendweb.synthetic.scene import MovingScene, Scene


@dataclass(frozen=True)
class Truth:
    """What a perfect measurement of a stretch would give, in playing time. The amplitude is that at its start."""

    period_s: float
    small_angle_period_s: float
    amplitude_rad: float
    damping_per_s: float


@dataclass(frozen=True)
class Film:
    pendulum: Pendulum = field(default_factory=Pendulum)
    scene: Scene = field(default_factory=Scene)
    camera: Camera = field(default_factory=Camera)
    timing: FrameTiming = field(default_factory=FrameTiming)
    seed: int = 0
    conditions: tuple[str, ...] = ()

    @property
    def time_s(self) -> Floats:
        """Every frame's timestamp."""
        return self._schedule[0]

    def frames(self) -> Iterator[Frame]:
        random = np.random.default_rng([self.seed, 1])
        background = self._background(random)
        recorder = Recorder(self.camera, self.timing.duration_s, random)
        pixels, painted_s = background, None
        for stamp_s, shown_s in zip(*(times.tolist() for times in self._schedule), strict=True):
            if shown_s != painted_s:
                canvas = background.copy()
                self._moving_scene.paint(Brush(canvas, self.camera.margin_px), shown_s)
                pixels, painted_s = recorder.record(canvas, shown_s), shown_s
            yield Frame(stamp_s, pixels)

    def truth(self, start_s: float = 0.0, end_s: float | None = None) -> Truth:
        """For a stretch of free swing; by default the whole film."""
        end_s = float(self.time_s[-1]) if end_s is None else end_s
        shown_s = np.interp([start_s, end_s], *self._schedule)
        slowed = self.timing.slowed_at((start_s + end_s) / 2)
        return Truth(
            period_s=slowed * self._moving_scene.motion.mean_period_s(*shown_s),
            small_angle_period_s=slowed * self.pendulum.small_angle_period_s,
            amplitude_rad=float(self._moving_scene.motion.amplitude_rad(shown_s[:1])[0]),
            damping_per_s=self.pendulum.damping_per_s / slowed,
        )

    def true_track(self) -> Track:
        """The bob's centre (a rod's middle) in every frame, hidden or not, for a camera that stood still."""
        places = self._moving_scene.bob_px(self._schedule[1], 0.5 if self.scene.bob.shape == "rod" else 1.0)
        return Track(self.time_s, places.real, places.imag, self.camera.size_px, self.scene.bob.radius_px)

    @cached_property
    def _schedule(self) -> tuple[Floats, Floats]:
        return self.timing.schedule(np.random.default_rng([self.seed, 0]))

    @cached_property
    def _moving_scene(self) -> MovingScene:
        return MovingScene(self.scene, TrueMotion(self.pendulum, float(self._schedule[1][-1])), self.camera)

    def _background(self, random: "np.random.Generator") -> Pixels:
        (width, height), margin = self.camera.size_px, self.camera.margin_px
        canvas = bare_wall((width + 2 * margin, height + 2 * margin), self.scene.wall, random)
        add_clutter(canvas, self.scene.wall, self.scene.clutter, random)
        for prop in self.scene.furniture:
            prop(Brush(canvas, margin), 0.0)
        return canvas
