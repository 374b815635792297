"""Random films: a clean one, and each thing that real rooms do to it."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from pendweb.synthetic.camera import Camera, FrameTiming
from pendweb.synthetic.film import Film
from pendweb.synthetic.motion import Pendulum, Release
from pendweb.synthetic.painting import Colour
from pendweb.synthetic.props import Blinker, Board, Walker, Wanderer
from pendweb.synthetic.scene import Bob, Scene

Random: TypeAlias = "np.random.Generator"
Condition = Callable[[Film, Random], Film]

BOB_COLOURS: tuple[Colour, ...] = (
    (200, 45, 40), (240, 140, 20), (30, 70, 180), (30, 130, 60), (35, 35, 40), (235, 210, 30), (130, 40, 150),
)  # fmt: skip


def random_film(seed: int, *conditions: str, duration_s: float = 20.0) -> Film:
    """With no conditions it is clean: fixed, square on, a string of 300 px or more, and 5° to 60°."""
    film = _clean(seed, duration_s)
    for number, name in enumerate(CONDITIONS):
        if name in conditions:
            film = CONDITIONS[name](film, np.random.default_rng([seed, 3, number]))
    if unknown := set(conditions) - set(CONDITIONS):
        raise ValueError(f"unknown conditions: {sorted(unknown)}")
    return replace(film, conditions=conditions)


def hard_film(seed: int) -> Film:
    """Seeds take each condition in turn, and every other round adds one or two from other families."""
    names = [name for family in FAMILIES for name in family]
    first = names[seed % len(names)]
    random = np.random.default_rng([seed, 4])
    others = [list(family) for family in FAMILIES if first not in family]
    extra = random.permutation(len(others))[: random.integers(1, 3) if seed // len(names) % 2 else 0]
    return random_film(seed, first, *(str(random.choice(others[index])) for index in extra))


def awkward_film(seed: int) -> Film:
    """Seeds take each awkward condition in turn."""
    return random_film(seed, list(AWKWARD)[seed % len(AWKWARD)])


def empty_film(seed: int) -> Film:
    """A scene in which nothing oscillates. Seeds take each kind in turn."""
    name = list(EMPTY_SCENES)[seed % len(EMPTY_SCENES)]
    film = _with(_clean(seed, 12.0), "pendulum", releases=())
    return replace(EMPTY_SCENES[name](film, np.random.default_rng([seed, 5])), conditions=(name,))


def _clean(seed: int, duration_s: float) -> Film:
    random = np.random.default_rng([seed, 2])
    period_s, grey = random.uniform(0.9, 2.2), random.uniform(140, 215)
    red, green, blue = (grey + random.uniform(-12, 12, 3)).tolist()
    release = Release(-random.uniform(0, period_s), math.radians(random.uniform(5, 60)))
    film = Film(
        Pendulum(period_s, random.uniform(0.004, 0.03), (release,)),
        Scene(bob=Bob(random.uniform(7, 18), _pick(BOB_COLOURS, random)), wall=(red, green, blue)),
        Camera(exposure_s=random.uniform(0.002, 0.01), noise=random.uniform(1, 4)),
        FrameTiming(duration_s),
        seed,
    )
    return _framed(film, random)


def _framed(film: Film, random: Random) -> Film:
    """Hang the pendulum so that its whole swing is in the picture."""
    (width, height), radius = film.camera.size_px, film.scene.bob.radius_px
    amplitude = abs(film.pendulum.releases[0].amplitude_rad)
    room_across = (0.46 * width - radius) / math.sin(min(amplitude, math.pi / 2))
    room_down = (0.8 * height - 2 * radius) / (1 - math.cos(amplitude))
    string = min(random.uniform(0.64, 0.95) * height, room_across, room_down)
    lowest = random.uniform(0.84, 0.92) * height - radius
    pivot = complex(width * random.uniform(0.48, 0.52), lowest - string)
    return _with(film, "scene", pivot_px=pivot, string_px=string)


def _with(film: Film, part: str, **changes: Any) -> Film:
    changed: dict[str, Any] = {part: replace(getattr(film, part), **changes)}
    return replace(film, **changed)


def _with_bob(film: Film, **changes: Any) -> Film:
    return _with(film, "scene", bob=replace(film.scene.bob, **changes))


def _vary(part: str, **ranges: tuple[float, float]) -> Condition:
    """The condition that draws some fields of one part of a film from ranges."""
    return lambda film, random: _with(film, part, **{name: random.uniform(*span) for name, span in ranges.items()})


def _pick(colours: Sequence[Colour], random: Random) -> Colour:
    return colours[int(random.integers(len(colours)))]


def _anywhere(distance: float, random: Random) -> complex:
    return distance * cmath.exp(2j * math.pi * random.random())


def _unit(film: Film) -> float:
    """Sizes are chosen for a picture 480 px high, and grow with it."""
    return min(film.camera.size_px) / 480


def _resized(width: int, height: int) -> Condition:
    def resize(film: Film, random: Random) -> Film:
        film = _with(film, "camera", size_px=(width, height))
        return _framed(_with_bob(film, radius_px=film.scene.bob.radius_px * _unit(film)), random)

    return resize


def _swung(least_deg: float, most_deg: float) -> Condition:
    def swing(film: Film, random: Random) -> Film:
        release = replace(film.pendulum.releases[0], amplitude_rad=math.radians(random.uniform(least_deg, most_deg)))
        return _framed(_with(film, "pendulum", releases=(release,)), random)

    return swing


def _released(film: Film, *spans_s: tuple[float, float]) -> Film:
    amplitude = film.pendulum.releases[0].amplitude_rad
    releases = tuple(Release(start, amplitude * 0.85**index, end) for index, (start, end) in enumerate(spans_s))
    return _with(_with(film, "pendulum", releases=releases), "scene", hand=True)


def _several_releases(film: Film, random: Random) -> Film:
    catch_s = random.uniform(4, 6)
    return _released(film, (0.5, catch_s), (catch_s + 2.2, math.inf))


def _long_wait(film: Film, random: Random) -> Film:
    wait_s = random.uniform(60, 130)
    return _with(_released(film, (wait_s, math.inf)), "timing", duration_s=wait_s + film.timing.duration_s)


def _walkers(layer: str) -> Condition:
    def walk(film: Film, random: Random) -> Film:
        starts_s = film.timing.duration_s * (np.array([0, 0.5]) + random.uniform(-0.05, 0.3, 2))
        size = film.camera.size_px
        walkers = tuple(
            Walker(size, start_s, random.uniform(2, 4), random.random() < 0.5, _pick(BOB_COLOURS, random))
            for start_s in starts_s.tolist()
        )
        return _with(film, "scene", **{layer: walkers})

    return walk


def _reach_px(film: Film) -> float:
    return film.scene.string_px * math.sin(min(abs(film.pendulum.releases[0].amplitude_rad), math.pi / 2))


def _hidden(film: Film, random: Random) -> Film:
    left = film.scene.pivot_px.real + _reach_px(film) * random.uniform(-0.2, 0.5)
    right = left + _reach_px(film) * random.uniform(0.2, 0.4)
    board = Board(complex(left, 0), complex(right, film.camera.size_px[1]), (120, 100, 80))
    return _with(film, "scene", in_front=(*film.scene.in_front, board))


def _out_of_frame(film: Film, random: Random) -> Film:
    x = film.scene.bob.radius_px + _reach_px(film) * random.uniform(0.55, 0.85)
    return _with(film, "scene", pivot_px=complex(x, film.scene.pivot_px.imag))


def _reflection(film: Film, random: Random) -> Film:
    film = _with(film, "scene", pivot_px=film.scene.pivot_px - 0.1j * film.camera.size_px[1])
    lowest = film.scene.pivot_px.imag + film.scene.string_px
    return _with(film, "scene", mirror_y_px=lowest + film.scene.bob.radius_px * random.uniform(1.3, 2.5))


def _grey_on_grey(film: Film, random: Random) -> Film:
    grey = random.uniform(110, 170)
    bob = grey + random.choice([-1, 1]) * random.uniform(22, 40)
    return _with(_with_bob(film, colour=(bob, bob, bob)), "scene", wall=(grey, grey, grey), string_opacity=0.2)


def _light_in_the_dark(film: Film, random: Random) -> Film:
    film = _with_bob(film, radius_px=random.uniform(2, 5) * _unit(film), colour=(255, 250, 220))
    return _with(_with(film, "scene", wall=(14, 13, 16), string_opacity=0.0), "camera", noise=4.0, exposure_s=0.02)


def _turning(film: Film, random: Random) -> Film:
    shape = "ball" if random.random() < 0.5 else "block"
    return _with_bob(film, shape=shape, second_colour=_pick(BOB_COLOURS, random), turning_rad_s=random.uniform(0.5, 6))


def _rod(film: Film, random: Random) -> Film:
    top = max(film.scene.pivot_px.imag, 0.06 * film.camera.size_px[1])
    length = film.scene.string_px - (top - film.scene.pivot_px.imag)
    film = _with(film, "scene", pivot_px=complex(film.scene.pivot_px.real, top), string_px=length)
    return _with_bob(film, shape="rod", radius_px=random.uniform(4, 9) * _unit(film))


def _slow_motion(film: Film, random: Random, span_s: tuple[float, float] = (0.0, math.inf)) -> Film:
    """Filmed at a high rate, so with a short exposure, and slowed as far as leaves a period of 6 s at most."""
    period_s = min(film.pendulum.small_angle_period_s, 2.2)
    slowed = 4.0 if period_s < 1.2 else 2.0
    film = _with(film, "pendulum", small_angle_period_s=period_s)
    return _with(_with(film, "camera", exposure_s=0.003), "timing", slowed=slowed, slowed_span_s=span_s)


def _frozen(film: Film, random: Random) -> Film:
    start_s = random.uniform(4, 14)
    return _with(film, "timing", frozen_s=(start_s, start_s + random.uniform(0.7, 3)))


def _wandering(film: Film, random: Random, circles: Sequence[tuple[complex, float]]) -> Film:
    disc = Wanderer(film.camera.middle, tuple(circles), random.uniform(8, 20), _pick(BOB_COLOURS, random))
    return _with(_with_bob(film, shape="none"), "scene", behind=(disc,))


def _turned(film: Film, roll_rad: float) -> Film:
    """The pendulum shrinks about the middle of its path, until that fits the picture whichever way it lies."""
    scene, amplitude = film.scene, abs(film.pendulum.releases[0].amplitude_rad)
    half_path = scene.string_px * complex(math.sin(min(amplitude, math.pi / 2)), (1 - math.cos(amplitude)) / 2)
    shrink = min(1, (0.45 * min(film.camera.size_px) - scene.bob.radius_px) / abs(half_path))
    pivot = film.camera.middle - 1j * shrink * (scene.string_px - half_path.imag)
    return _with(_with(film, "scene", pivot_px=pivot, string_px=shrink * scene.string_px), "camera", roll_rad=roll_rad)


def _on_a_spring(film: Film, random: Random, roll_rad: float = 0.0) -> Film:
    length = 0.45 * min(film.camera.size_px)
    release = replace(film.pendulum.releases[0], amplitude_rad=random.uniform(0.1, 0.6))
    film = _with(film, "pendulum", is_spring=True, releases=(release,), small_angle_period_s=random.uniform(0.3, 1.4))
    film = _with(film, "scene", pivot_px=film.camera.middle - 1j * length, string_px=length)
    return _with(film, "camera", roll_rad=roll_rad)


def _heavily_damped(film: Film, random: Random) -> Film:
    """Each swing is a half to a fifth of the one before."""
    damping_per_s = random.uniform(0.7, 1.6) / film.pendulum.small_angle_period_s
    release = Release(-0.1, math.radians(random.uniform(20, 50)))
    return _framed(_with(film, "pendulum", damping_per_s=damping_per_s, releases=(release,)), random)


def _close_up(film: Film, random: Random, reach_widths: float, radius_px: float) -> Film:
    """A narrow swing on a long string, which reaches this share of the picture's width each way."""
    film = _with_bob(_swung(8, 20)(film, random), radius_px=radius_px * _unit(film))
    string = reach_widths * film.camera.size_px[0] / math.sin(film.pendulum.releases[0].amplitude_rad)
    return _with(film, "scene", pivot_px=film.camera.middle - 1j * (string - 30 * _unit(film)), string_px=string)


def _panning(clutter: int) -> Condition:
    def pan(film: Film, random: Random) -> Film:
        film = _close_up(film, random, random.uniform(0.08, 0.2), random.uniform(20, 40))
        drift = _anywhere(random.uniform(0.3, 0.6) * min(film.camera.size_px), random)
        film = _with(film, "scene", pivot_px=film.scene.pivot_px - drift / 2, clutter=clutter)
        return _with(film, "camera", drift_px=drift, tremor_px=_unit(film))

    return pan


def _behind_a_post(film: Film, random: Random) -> Film:
    film = _swung(12, 30)(film, random)
    half_width = film.scene.bob.radius_px * random.uniform(1.2, 2)
    middle = film.scene.pivot_px.real + half_width * random.uniform(-0.5, 0.5)
    top = film.scene.pivot_px.imag + film.scene.string_px * random.uniform(0, 0.7)
    post = Board(complex(middle - half_width, top), complex(middle + half_width, film.camera.size_px[1]), (90, 88, 85))
    return _with(film, "scene", in_front=(*film.scene.in_front, post))


def _brief(film: Film, random: Random) -> Film:
    return _with(film, "timing", duration_s=random.uniform(1.15, 1.9) * film.truth().period_s)


def _retimed(film: Film, random: Random) -> Film:
    filmed_hz, rate_hz = random.permutation([24, 25, 29.7, 30])[:2].tolist()
    return _with(film, "timing", filmed_hz=filmed_hz, rate_hz=rate_hz)


_PICTURE: dict[str, Condition] = {
    "portrait": _resized(480, 854),
    "360p": _resized(640, 360),
    "full-hd": _resized(1920, 1080),
    "4k": _resized(3840, 2160),
    "non-square-pixels": lambda film, random: _with(film, "camera", pixel_aspect=random.choice([4 / 3, 8 / 9])),
}
_OBJECT: dict[str, Condition] = {
    "tiny-bob": lambda film, random: _with_bob(film, radius_px=random.uniform(1.5, 3) * _unit(film)),
    "huge-bob": lambda film, random: _framed(_with_bob(film, radius_px=random.uniform(35, 48) * _unit(film)), random),
    "turning": _turning,
    "rod": _rod,
    "small-swing": _swung(2, 5),
    "wide-swing": _swung(70, 120),
    "fast": _vary("pendulum", small_angle_period_s=(0.4, 0.7)),
    "slow": _vary("pendulum", small_angle_period_s=(3.0, 5.6)),
}
_CAMERA: dict[str, Condition] = {
    "handheld": lambda film, random: _with(film, "camera", tremor_px=random.uniform(3, 9) * _unit(film)),
    "drifting": lambda film, random: _with(film, "camera", drift_px=_anywhere(25 * _unit(film), random)),
    "bumped": lambda film, random: _with(
        film, "camera", bump=(random.uniform(3, 16), _anywhere(random.uniform(5, 20) * _unit(film), random))
    ),
    "rolled": _vary("camera", roll_rad=(-math.radians(10), math.radians(10))),
    "off-square": _vary("camera", yaw_rad=(math.radians(10), math.radians(40)), pitch_rad=(-0.09, 0.09)),
    "lens-distortion": _vary("camera", distortion=(-0.04, 0.02)),
}
_LIGHT: dict[str, Condition] = {
    "flicker": _vary("camera", flicker=(0.04, 0.15)),
    "changing-exposure": _vary("camera", exposure_change=(0.1, 0.3)),
    "long-blur": _vary("camera", exposure_s=(0.025, 0.033)),
    "grey-on-grey": _grey_on_grey,
    "light-in-the-dark": _light_in_the_dark,
}
_TIME: dict[str, Condition] = {
    "uneven-frames": _vary("timing", unevenness=(0.2, 0.6)),
    "dropped-frames": _vary("timing", dropped_share=(0.05, 0.3)),
    "repeated-frames": _vary("timing", repeated_share=(0.03, 0.2)),
    "frozen": _frozen,
    "cut": lambda film, random: _with(film, "timing", cut_s=(random.uniform(4, 16), random.uniform(0.3, 5))),
    "slow-motion": _slow_motion,
    "slow-motion-in-the-middle": lambda film, random: _slow_motion(film, random, (2.0, film.timing.duration_s - 2)),
    "rounded-times": lambda film, random: _with(film, "timing", rate_hz=30000 / 1001, rounded_to_ms=True),
    "long-wait": _long_wait,
    "several-releases": _several_releases,
    "hand": lambda film, random: _released(film, (random.uniform(1, 3), film.timing.duration_s - random.uniform(1, 2))),
}
_OTHER_MOTION: dict[str, Condition] = {
    "people-behind": _walkers("behind"),
    "people-in-front": _walkers("in_front"),
    "shadow": lambda film, random: _with(
        film, "scene", shadow_px=_anywhere(film.scene.bob.radius_px * random.uniform(1, 4), random)
    ),
    "reflection": _reflection,
    "hidden": _hidden,
    "out-of-frame": _out_of_frame,
}
# In the order in which they are applied: the picture's size comes before all that is placed in it.
FAMILIES = (_PICTURE, _OBJECT, _CAMERA, _LIGHT, _TIME, _OTHER_MOTION)
# Each of these changes so much of a film that it is not mixed with others at random.
AWKWARD: dict[str, Condition] = {
    "on-its-side": lambda film, random: _turned(film, random.choice([-1, 1]) * math.pi / 2),
    "slanted": lambda film, random: _turned(film, random.choice([-1, 1]) * math.radians(random.uniform(25, 65))),
    "spring": _on_a_spring,
    "cart": lambda film, random: _on_a_spring(film, random, math.pi / 2),
    "heavy-damping": _heavily_damped,
    "ends-out-of-view": lambda film, random: _close_up(film, random, random.uniform(0.6, 1.4), random.uniform(15, 35)),
    "panning-close-up": _panning(clutter=14),
    "drifting-close-up": _panning(clutter=0),
    "post": _behind_a_post,
    "brief": _brief,
    "re-timed": _retimed,
    "lost-frames": _vary("timing", lost_share=(0.005, 0.02)),
    "rolling-shutter": _vary("camera", readout_s=(0.015, 0.033)),
}
CONDITIONS = {name: condition for family in (*FAMILIES, AWKWARD) for name, condition in family.items()}

EMPTY_SCENES: dict[str, Condition] = {
    "bob-at-rest": lambda film, random: film,
    "handheld": _CAMERA["handheld"],
    "flicker": _LIGHT["flicker"],
    "people": _OTHER_MOTION["people-in-front"],
    "blinking-lamp": lambda film, random: _with(
        film, "scene", behind=(Blinker(film.camera.middle / 2, 25, random.uniform(0.6, 2)),)
    ),
    "wandering-ball": lambda film, random: _wandering(
        film, random, [(_anywhere(30, random), random.uniform(-0.9, 0.9)) for _ in range(7)]
    ),
    "fan": lambda film, random: _wandering(film, random, [(90, random.uniform(0.4, 1.5))]),
    "handheld-before-a-bare-wall": lambda film, random: _with(_CAMERA["handheld"](film, random), "scene", clutter=0),
    "brief-wandering": lambda film, random: _with(
        EMPTY_SCENES["wandering-ball"](film, random), "timing", duration_s=random.uniform(2, 4)
    ),
}
