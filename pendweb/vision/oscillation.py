"""What sets an oscillator apart from everything else that moves: it goes to and fro along one line or arc."""

import cmath
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pendweb.records import Complexes, Floats
from pendweb.vision.frames import quantile

# Just over one swing is the least that shows a repeat.
CYCLES = np.arange(1.15, 8.1, 0.1)
# When no more frames will come, one swing has to do.
LAST_RESORT_CYCLES = CYCLES - 0.2
FINER_CYCLES = np.linspace(-0.075, 0.075, 7)
# A hand may go to and fro once by chance, so the fewer swings there are below this, the truer they must be.
CONVINCING_CYCLES = 2.3
# A bob may be out of view for most of a swing. A wave that turns twice unseen would have brought it back in between.
LONGEST_GAP_CYCLES = 0.75
SHORTEST_PERIOD_S = 0.2
FEWEST_POINTS = 14
FEWEST_POINTS_A_CYCLE = 4
ENOUGH_POINTS = 64
# A hand or a passer-by may spoil this share of a path.
OUTLIER_SHARE = 0.15
# Of a path's variance. A first, rough wave that explains less is not worth refining.
PROMISING_SHARE = 0.3
LEAST_AMPLITUDE_PX = 0.4
# Shares of the amplitude. A fan's path is as wide as it is long, and a walker's foot gets further with each stride.
WIDEST_ELLIPSE, WIDEST_ARC_SHARE, MOST_DRIFT_A_CYCLE = 0.7, 0.3, 1.0
# A wave fitted to a part of itself can be any size, so this share of its whole width must have been seen.
LEAST_SEEN_SHARE = 0.12
COSINES = np.cos(np.linspace(0, math.pi, 60))


class _Model(NamedTuple):
    trend_terms: int  # 1 for a fixed middle, 2 for one that drifts
    decays: Floats  # to try: logarithms of the amplitude at the start over that at the end
    free_cycles: float  # nearly any smooth path fits this much of such a wave


STEADY = _Model(1, np.zeros(1), 0.85)
CHANGING = _Model(2, np.array([0, 0.3, 0.7, 1.2, 1.8, 2.5, 3.3, 4.2]), 1.3)


@dataclass(frozen=True)
class Oscillation:
    """place ≈ centre + direction · amplitude · cos(2π t / period + phase), from `start_s` on."""

    start_s: float
    period_s: float
    cycles: float
    centre: complex  # at the end, if it drifts
    direction: complex  # of length one
    amplitude_px: float  # the mean, if it decays
    explained: float  # share of the variance
    evidence: float  # against chance: it grows with each swing after the first, and with how true they are
    asymmetry: float  # how much further it swings to one side, as a share of the amplitude
    hops: bool  # two places of rest explain the path better than the wave does

    @property
    def width_bonus(self) -> float:
        """Counts toward being the bob, which swings wider than any part of its string or stand."""
        return float(self.amplitude_px**0.25)

    @property
    def is_level(self) -> bool:
        return abs(self.direction.imag) < abs(self.direction.real)

    def along(self, places: Complexes) -> Floats:
        return np.asarray(((places - self.centre) / self.direction).real)

    def share_in_view(self, size: tuple[int, int]) -> float:
        """Of the time, for a picture of this width and height."""
        places = self.centre + self.direction * self.amplitude_px * COSINES
        inside = (places.real >= 0) & (places.real < size[0]) & (places.imag >= 0) & (places.imag < size[1])
        return max(int(inside.sum()), 1) / len(inside)

    def scaled(self, factor: float) -> "Oscillation":
        return replace(self, centre=self.centre * factor, amplitude_px=self.amplitude_px * factor)


def fit_oscillation(
    time_s: Floats, places: Complexes, least_explained: float, cycles: Floats = CYCLES
) -> Oscillation | None:
    """The swing that a path makes, if it is one. `cycles` are the numbers of swings in it to try."""
    if len(time_s) < FEWEST_POINTS or np.abs(places - places.mean()).max() < LEAST_AMPLITUDE_PX:
        return None
    start_s, span_s = float(time_s[0]), float(time_s[-1] - time_s[0])
    every = math.ceil(len(time_s) / ENOUGH_POINTS)
    ago, places = (time_s[::every] - time_s[-1]) / span_s, places[::every]
    longest_gap = (ago[1:] - ago[:-1]).max()
    most_cycles = min(span_s / SHORTEST_PERIOD_S, len(time_s) / FEWEST_POINTS_A_CYCLE, LONGEST_GAP_CYCLES / longest_gap)
    cycles = cycles[cycles < most_cycles]
    if not len(cycles):
        return None
    waves, best = _waves(cycles, ago), None
    for model in (STEADY, CHANGING):
        # What fits a steady wave this well has nothing to gain from more freedom.
        if best and best.explained > (1 + least_explained) / 2:
            break
        wave = _fitted_wave(waves, cycles, ago, places, model)
        found = wave.oscillation(start_s, span_s, model, least_explained) if wave else None
        if found and (best is None or found.evidence > best.evidence):
            best = found
    return best


def _waves(cycles: Floats, ago: Floats) -> Complexes:
    """A row for each number of cycles. They are evenly spaced, so each row is the one before times the same step."""
    waves = np.empty((len(cycles), len(ago)), np.complex128)
    waves[0] = np.exp(2j * math.pi * cycles[0] * ago)
    waves[1:] = np.exp(2j * math.pi * (cycles[:2][-1] - cycles[0]) * ago)
    return waves.cumprod(axis=0)


class _Wave:
    """The row of `waves` that fits a path best by least squares, in any direction, size and phase, beside a trend."""

    def __init__(self, waves: Complexes, cycles: Floats, ago: Floats, places: Complexes, trend_terms: int) -> None:
        self._places = places
        trend = np.array([np.ones(len(ago)), ago - ago.sum() / len(ago)][:trend_terms])
        trend /= np.sqrt((trend * trend).sum(axis=1, keepdims=True))
        swung = places - trend @ places @ trend
        in_trend = waves @ trend.T
        power = (waves * waves.conj()).sum(axis=1).real - (in_trend * in_trend.conj()).sum(axis=1).real
        skew = (waves * waves).sum(axis=1) - (in_trend * in_trend).sum(axis=1)
        overlaps = np.array([waves @ swung.real, waves @ swung.imag])
        phasors = 2 * (power * overlaps.conj() - skew.conj() * overlaps) / (power**2 - np.abs(skew) ** 2 + 1e-9)
        gains = (phasors * overlaps).real.sum(axis=0)
        best = int(gains.argmax())
        self.cycles, self._wave = float(cycles[best]), waves[best]
        self.share = float(gains[best]) / (float(np.vdot(swung, swung).real) + 1e-9)
        # The wave draws an ellipse. Squares of directions have no sign, so its two ends agree on its long axis.
        x, y = phasors[:, best].tolist()
        self._direction = cmath.exp(0.5j * cmath.phase(complex(x.real, y.real) ** 2 + complex(x.imag, y.imag) ** 2))
        cos, sin = self._direction.real, self._direction.imag
        self._phasor, self._across = x * cos + y * sin, y * cos - x * sin
        self._along = (swung / self._direction).real
        self.misses = self._along - (self._phasor * (self._wave - in_trend[best] @ trend)).real
        self._rest = trend @ (places - (x * self._wave).real - 1j * (y * self._wave).real) @ trend

    def oscillation(self, start_s: float, span_s: float, model: _Model, least_explained: float) -> Oscillation | None:
        along, misfit, cycles = self._along, float(self.misses @ self.misses), self.cycles
        unexplained = misfit / (float(along @ along) + 1e-9)
        leniency = min(1, (cycles - model.free_cycles) / (CONVINCING_CYCLES - STEADY.free_cycles))
        if unexplained >= leniency * (1 - least_explained):
            return None
        amplitude, seen_px = abs(self._phasor) * float(np.abs(self._wave).mean()), float(along.max() - along.min())
        if amplitude < LEAST_AMPLITUDE_PX or seen_px < 2 * LEAST_SEEN_SHARE * amplitude:
            return None
        reach, (width, asymmetry) = min(amplitude, seen_px), self._width_and_asymmetry()
        if (
            abs(self._across) > WIDEST_ELLIPSE * abs(self._phasor)
            or width > WIDEST_ARC_SHARE * reach
            or abs(self._rest[-1] - self._rest[0]) > MOST_DRIFT_A_CYCLE * cycles * reach
        ):
            return None
        sides = along[along > 0], along[along <= 0]
        return Oscillation(
            start_s=start_s,
            period_s=span_s / cycles,
            cycles=cycles,
            centre=complex(self._rest[-1]),
            direction=self._direction,
            amplitude_px=amplitude,
            explained=1 - unexplained,
            evidence=(cycles - model.free_cycles) * -math.log(0.01 + unexplained),
            asymmetry=asymmetry,
            hops=bool(sum(len(side) * side.var() for side in sides) < misfit),
        )

    def _width_and_asymmetry(self) -> tuple[float, float]:
        """On an arc the height repeats twice a swing, and little of it is left over."""
        wave = self._wave * self._phasor / abs(self._phasor)
        twice = wave * wave
        design = np.array([np.ones(len(wave)), wave.real, wave.imag, twice.real, twice.imag])
        turned = (self._places - self._rest) / self._direction
        terms = np.linalg.solve(design @ design.T + 1e-3 * np.diag([0, 1, 1, 1, 1]), design @ turned)
        return float((turned - terms @ design).imag.std()), float((terms[3] / terms[1]).real)


def _fitted_wave(waves: Complexes, cycles: Floats, ago: Floats, places: Complexes, model: _Model) -> _Wave | None:
    """Roughly, then finely and with each decay, then without the points that miss most."""
    rough = _Wave(waves, cycles, ago, places, model.trend_terms)
    if rough.share < PROMISING_SHARE or rough.cycles < model.free_cycles:
        return None
    cycles = rough.cycles + FINER_CYCLES
    waves = (np.exp(-model.decays[:, None, None] * (ago + 1)) * _waves(cycles, ago)).reshape(-1, len(ago))
    cycles = np.tile(cycles, len(model.decays))
    misses = np.abs(_Wave(waves, cycles, ago, places, model.trend_terms).misses)
    kept = misses <= quantile(misses, 1 - OUTLIER_SHARE)
    return _Wave(waves[:, kept], cycles, ago[kept], places[kept], model.trend_terms)
