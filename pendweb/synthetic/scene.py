"""What stands before the camera, and how it is painted at one moment."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

import numpy as np

from pendweb.records import Complexes, Floats
from pendweb.synthetic.camera import Camera
from pendweb.synthetic.motion import HOLD_S, PULL_S, TrueMotion, smooth_step
from pendweb.synthetic.painting import Brush, Colour

SKIN: Colour = (205, 150, 125)
STRING: Colour = (70, 66, 62)
HAND_TRAVEL_S = 0.6
MOST_MOMENTS = 14
COIL_BENDS = 16

# Paints something other than the pendulum, as it is at a time in the scene.
Prop = Callable[[Brush, float], None]


@dataclass(frozen=True)
class Bob:
    radius_px: float = 12.0
    colour: Colour = (200, 50, 40)
    second_colour: Colour | None = None
    shape: Literal["ball", "block", "rod", "none"] = "ball"
    turning_rad_s: float = 0.0


@dataclass(frozen=True)
class Scene:
    """Places are x + iy, in the pixels of a camera that faces the swing."""

    pivot_px: complex = 320 + 30j
    string_px: float = 350.0
    bob: Bob = field(default_factory=Bob)
    wall: Colour = (190, 188, 180)
    clutter: int = 14
    string_opacity: float = 0.6
    hand: bool = False
    shadow_px: complex | None = None
    mirror_y_px: float | None = None
    furniture: tuple[Prop, ...] = ()  # painted once
    behind: tuple[Prop, ...] = ()
    in_front: tuple[Prop, ...] = ()


@dataclass(frozen=True)
class MovingScene:
    """A scene in motion before a camera."""

    scene: Scene
    motion: TrueMotion
    camera: Camera

    def bob_px(self, time_s: Floats, share_of_string: float = 1.0) -> Complexes:
        """In the frames of these times. A rolling shutter reads the bob's row a little earlier or later."""
        places = self._bob_at(time_s, share_of_string)
        for _ in range(3 if self.camera.readout_s else 0):  # by then the bob is in another row
            late_s = self.camera.readout_s * (places - self.camera.middle).imag / self.camera.size_px[1]
            places = self._bob_at(time_s + late_s, share_of_string)
        return places

    def _bob_at(self, time_s: Floats, share_of_string: float) -> Complexes:
        angle_rad = self.motion.angle_rad(time_s)
        hanging = 1 + angle_rad if self.motion.pendulum.is_spring else np.exp(-1j * angle_rad)
        return self.camera.project(self.scene.pivot_px + 1j * self.scene.string_px * share_of_string * hanging)

    def paint(self, brush: Brush, time_s: float) -> None:
        for prop in self.scene.behind:
            prop(brush, time_s)
        if self.scene.bob.shape != "none":
            moments = self._moments(time_s)
            self._paint_likenesses(brush, moments)
            self._paint_pendulum(brush, moments, time_s)
            if self.scene.hand:
                self._paint_hand(brush, time_s)
        for prop in self.scene.in_front:
            prop(brush, time_s)

    def _moments(self, time_s: float) -> list[complex]:
        """The bob's places while the shutter is open, close enough together to blur smoothly."""
        opening, closing = self.bob_px(time_s + self.camera.exposure_s * np.array([-0.5, 0.5]))
        count = min(MOST_MOMENTS, 1 + int(abs(closing - opening) / max(1, self.scene.bob.radius_px / 6)))
        shares = (np.arange(count) + 0.5) / count - 0.5
        return [complex(place) for place in self.bob_px(time_s + self.camera.exposure_s * shares)]

    def _paint_likenesses(self, brush: Brush, moments: list[complex]) -> None:
        bob, place = self.scene.bob, moments[len(moments) // 2]
        if self.scene.shadow_px is not None:
            shadow = sum(moments) / len(moments) + self.scene.shadow_px
            brush.stroke([(shadow, shadow)], 1.2 * bob.radius_px, (0, 0, 0), 0.25, softness=bob.radius_px)
        if self.scene.mirror_y_px is not None:
            image = complex(place.real, 2 * self.scene.mirror_y_px - place.imag)
            brush.stroke([(image, image)], bob.radius_px, bob.colour, 0.4, softness=3)

    def _paint_pendulum(self, brush: Brush, moments: list[complex], time_s: float) -> None:
        bob, pivot = self.scene.bob, complex(self.bob_px(np.zeros(1), share_of_string=0)[0])
        if bob.shape == "rod":
            brush.stroke([(pivot, end) for end in moments], bob.radius_px, bob.colour)
            return
        ends = (moments[0], moments[-1])
        for end in ends:
            for piece in pairwise(self._string_px(pivot, end, time_s)):
                brush.thread(*piece, STRING, self.scene.string_opacity / len(ends))
        turn_rad = bob.turning_rad_s * time_s
        if bob.shape == "ball":
            brush.ball(moments, bob.radius_px, (bob.colour, bob.second_colour or bob.colour), turn_rad)
        else:
            half = 0.7 * bob.radius_px * cmath.exp(1j * turn_rad)
            brush.stroke([(place - half, place + half) for place in moments], 0.6 * bob.radius_px, bob.colour)

    def _string_px(self, pivot: complex, end: complex, time_s: float) -> list[complex]:
        """The corners of a spring's coils, or of a string as a rolling shutter bends it."""
        if self.motion.pendulum.is_spring:
            aside = 0.5j * self.scene.bob.radius_px * (end - pivot) / abs(end - pivot)
            bends = [pivot + (end - pivot) * bend / COIL_BENDS + aside * (-1) ** bend for bend in range(1, COIL_BENDS)]
        else:
            shares = (0.2, 0.4, 0.6, 0.8) if self.camera.readout_s else ()
            bends = [complex(self.bob_px(np.array([time_s]), share)[0]) for share in shares]
        return [pivot, *bends, end]

    def _paint_hand(self, brush: Brush, time_s: float) -> None:
        """It comes in from the side, stays with the bob while that is held, and draws back."""
        size = max(1.3 * self.scene.bob.radius_px, 0.04 * min(self.camera.size_px))
        for release in self.motion.pendulum.releases:
            outward = math.copysign(1, release.amplitude_rad) + 0.35j
            pulling = (release.time_s - HOLD_S - PULL_S, release.time_s)
            for start_s, end_s in (pulling, (release.catch_s, release.catch_s + HOLD_S + PULL_S)):
                away = smooth_step(max(start_s - time_s, time_s - end_s) / HAND_TRAVEL_S)
                if away < 1:
                    grip = complex(self.bob_px(np.array([min(max(time_s, start_s), end_s)]))[0])
                    palm = grip + outward * (1.6 * size + away * self.camera.size_px[0])
                    brush.stroke([(palm, palm + outward * self.camera.size_px[0])], size, SKIN)
                    brush.stroke([(palm, palm - outward * 1.5 * size)], size / 3, SKIN)
