"""Films of double and coupled pendulums. Their motion comes from equations of its own, not from `dynamics`."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from pendweb.records import AnglePair, Floats, Frame
from pendweb.synthetic.camera import Camera, FrameTiming, Recorder
from pendweb.synthetic.painting import Brush, Colour
from pendweb.synthetic.props import add_clutter, bare_wall
from pendweb.synthetic.scene import Prop

Look = Literal["bars", "marked-bars", "balls", "lights"]

GRAVITY_M_S2 = 9.81
STEP_S = 1e-3
MOMENTS_PER_EXPOSURE = 5
STEEL: Colour = (128, 134, 142)
SKIN: Colour = (214, 160, 128)
HAND_LEAVES_S = 0.3


@dataclass(frozen=True)
class DoubleMotion:
    """Two uniform bars or two point masses, held still and then let go, with viscous friction at both joints."""

    lengths_m: tuple[float, float] = (0.3, 0.25)
    masses_kg: tuple[float, float] = (0.12, 0.1)
    are_bars: bool = True
    start_rad: tuple[float, float] = (1.8, 2.2)
    friction_n_m_s: tuple[float, float] = (1e-3, 2e-4)
    held_s: float = 0.5

    def angles_rad(self, time_s: Floats) -> Floats:
        """By Hamilton's equations and the classical Runge-Kutta rule, in steps fine enough to join by lines."""
        path = [[*self.start_rad, 0.0, 0.0]]
        for _ in range(math.ceil((time_s.max() - self.held_s) / STEP_S)):
            slopes = [self._hamilton(*path[-1])]
            for reach_s in (STEP_S / 2, STEP_S / 2, STEP_S):
                slopes.append(self._hamilton(*(y + reach_s * k for y, k in zip(path[-1], slopes[-1], strict=True))))
            path.append(
                [y + STEP_S * (a + 2 * (b + c) + d) / 6 for y, a, b, c, d in zip(path[-1], *slopes, strict=True)]
            )
        steps_s = self.held_s + STEP_S * np.arange(len(path))
        return np.array([np.interp(time_s, steps_s, angle) for angle in np.transpose(path)[:2]])

    def _hamilton(self, angle1: float, angle2: float, momentum1: float, momentum2: float) -> tuple[float, ...]:
        (length1, length2), (mass1, mass2) = self.lengths_m, self.masses_kg
        centre, spread = (1 / 2, 1 / 3) if self.are_bars else (1, 1)
        inertia1, inertia2 = (spread * mass1 + mass2) * length1**2, spread * mass2 * length2**2
        shared = centre * mass2 * length1 * length2 * cmath.exp(1j * (angle1 - angle2))
        determinant = inertia1 * inertia2 - shared.real**2
        velocity1 = (inertia2 * momentum1 - shared.real * momentum2) / determinant
        velocity2 = (inertia1 * momentum2 - shared.real * momentum1) / determinant
        passed_on = shared.imag * velocity1 * velocity2 - self.friction_n_m_s[1] * (velocity2 - velocity1)
        weight1 = (centre * mass1 + mass2) * GRAVITY_M_S2 * length1 * math.sin(angle1)
        weight2 = centre * mass2 * GRAVITY_M_S2 * length2 * math.sin(angle2)
        return velocity1, velocity2, -passed_on - weight1 - self.friction_n_m_s[0] * velocity1, passed_on - weight2


@dataclass(frozen=True)
class CoupledMotion:
    """The sum and the difference of the two angles each swing at their own period."""

    mode_periods_s: tuple[float, float] = (1.4, 1.16)
    start_rad: tuple[float, float] = (0.22, 0.0)
    damping_per_s: float = 0.02
    held_s: float = 0.0

    def angles_rad(self, time_s: Floats) -> Floats:
        free_s = np.maximum(time_s - self.held_s, 0)
        together, apart = (np.cos(math.tau * free_s / period_s) for period_s in self.mode_periods_s)
        together, apart = together * sum(self.start_rad) / 2, apart * (self.start_rad[0] - self.start_rad[1]) / 2
        return np.array([np.exp(-self.damping_per_s * free_s) * (together + side * apart) for side in (1, -1)])


@dataclass(frozen=True)
class PairFilm:
    """`reach_px` runs from a pivot to the lowest tip, and coupled pendulums hang `apart_px` from each other."""

    motion: DoubleMotion | CoupledMotion = field(default_factory=DoubleMotion)
    look: Look = "marked-bars"
    pivot_px: complex = 320 + 228j
    reach_px: float = 215
    apart_px: float = 230
    thickness_px: float = 9
    colours: tuple[Colour, Colour] = ((52, 62, 82), (208, 58, 44))
    wall: Colour = (226, 224, 216)
    clutter: int = 0
    shadow_px: complex = 0j
    behind: tuple[Prop, ...] = ()
    in_front: tuple[Prop, ...] = ()
    camera: Camera = field(default_factory=Camera)
    timing: FrameTiming = field(default_factory=lambda: FrameTiming(duration_s=10))
    seed: int = 0

    @property
    def time_s(self) -> Floats:
        return self._schedule[0]

    def true_angles(self) -> AnglePair:
        angle1, angle2 = self._exposures[:, :, MOMENTS_PER_EXPOSURE // 2]
        return AnglePair(self.time_s, angle1, angle2)

    def true_joints_px(self, frame: int) -> tuple[complex, complex]:
        """The elbow and the tip, or the two bobs."""
        first, second = self._links(*self._exposures[:, frame, MOMENTS_PER_EXPOSURE // 2])
        return first[1], second[1]

    def frames(self) -> Iterator[Frame]:
        random = np.random.default_rng([self.seed, 1])
        (width, height), margin = self.camera.size_px, self.camera.margin_px
        background = bare_wall((width + 2 * margin, height + 2 * margin), self.wall, random)
        add_clutter(background, self.wall, self.clutter, random)
        recorder = Recorder(self.camera, self.timing.duration_s, random)
        for frame, (stamp_s, shown_s) in enumerate(zip(*(times.tolist() for times in self._schedule), strict=True)):
            canvas = background.copy()
            brush = Brush(canvas, margin)
            for prop in self.behind:
                prop(brush, shown_s)
            self._paint(brush, frame, shown_s)
            for prop in self.in_front:
                prop(brush, shown_s)
            yield Frame(stamp_s, recorder.record(canvas, shown_s))

    @cached_property
    def _schedule(self) -> tuple[Floats, Floats]:
        return self.timing.schedule(np.random.default_rng([self.seed, 0]))

    @cached_property
    def _exposures(self) -> Floats:
        """The angles as 2 × frames × moments of the exposure."""
        moments_s = self._schedule[1][:, None] + self.camera.exposure_s * np.linspace(-0.4, 0.4, MOMENTS_PER_EXPOSURE)
        return self.motion.angles_rad(moments_s)

    def _links(self, angle1: float, angle2: float) -> list[tuple[complex, complex]]:
        down1, down2 = 1j * cmath.exp(-1j * angle1), 1j * cmath.exp(-1j * angle2)
        if isinstance(self.motion, CoupledMotion):
            left, right = self.pivot_px - self.apart_px / 2, self.pivot_px + self.apart_px / 2
            return [(left, left + self.reach_px * down1), (right, right + self.reach_px * down2)]
        length1, length2 = (self.reach_px * length / sum(self.motion.lengths_m) for length in self.motion.lengths_m)
        elbow = self.pivot_px + length1 * down1
        return [(self.pivot_px, elbow), (elbow, elbow + length2 * down2)]

    def _paint(self, brush: Brush, frame: int, shown_s: float) -> None:
        links = list(zip(*(self._links(*angles) for angles in self._exposures[:, frame].T.tolist()), strict=True))
        size_px, middle = self.thickness_px, MOMENTS_PER_EXPOSURE // 2
        shaft_px = {"bars": size_px, "marked-bars": size_px, "balls": 0.8, "lights": 0}[self.look]
        end_px = {"bars": 0, "marked-bars": 0.7 * size_px, "balls": 1.6 * size_px, "lights": 0.6 * size_px}[self.look]
        if self.shadow_px:
            for start, end in (link[middle] for link in links):
                brush.stroke([(start + self.shadow_px, end + self.shadow_px)], shaft_px, (0, 0, 0), 0.25, softness=5)
                brush.stroke([(end + self.shadow_px, end + self.shadow_px)], end_px, (0, 0, 0), 0.2, softness=5)
        if isinstance(self.motion, CoupledMotion):
            _paint_spring(brush, *(start + 0.35 * (end - start) for start, end in (link[middle] for link in links)))
        for link in links if shaft_px else ():
            brush.stroke(link, shaft_px, self.colours[0])
        for link in links if end_px else ():
            brush.stroke([(end, end) for _, end in link], end_px, self.colours[1])
        if (left := (shown_s - self.motion.held_s) / HAND_LEAVES_S) < 1 and self.motion.held_s:
            held = self.true_joints_px(0)[isinstance(self.motion, DoubleMotion)]
            outward = (held - self.pivot_px) / abs(held - self.pivot_px) * max(self.camera.size_px)
            fingers = held + outward * (0.03 + max(left, 0))
            brush.stroke([(fingers, fingers + outward)], 2.5 * size_px, SKIN)


def _paint_spring(brush: Brush, left: complex, right: complex) -> None:
    coils = [left + (right - left) * share + 5j * (-1) ** turn for turn, share in enumerate(np.linspace(0.1, 0.9, 24))]
    for start, end in zip([left, *coils], [*coils, right], strict=True):
        brush.thread(start, end, STEEL, 0.9)


def sample_double_film() -> PairFilm:
    """The film behind "Try the sample". Like the next one, it needs NumPy alone."""

    def stand(brush: Brush, _time_s: float) -> None:
        brush.box(0 + 456j, 640 + 480j, (150, 122, 88))
        brush.box(313 + 214j, 327 + 456j, (176, 180, 186))

    return PairFilm(behind=(stand,), camera=Camera(exposure_s=0.003, noise=1.5))


def sample_coupled_film() -> PairFilm:
    def beam(brush: Brush, _time_s: float) -> None:
        brush.box(90 + 30j, 550 + 44j, STEEL)
        brush.box(0 + 456j, 640 + 480j, (150, 122, 88))

    camera, timing = Camera(exposure_s=0.008, noise=1.5), FrameTiming(duration_s=15)
    return PairFilm(
        CoupledMotion(), "balls", 320 + 42j, 340, thickness_px=11, behind=(beam,), camera=camera, timing=timing
    )
