"""What sets a pendulum apart from everything else that moves: it goes to and fro along one arc."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from pendweb.records import Complexes, Floats
from pendweb.vision.frames import quantile

# Just over one swing is the least that shows a repeat.
CYCLES = np.arange(1.15, 5.6, 0.1)
# A hand may go to and fro once by chance, so the fewer swings there are below this, the truer they must be.
CONVINCING_CYCLES = 2.3
# Nearly any smooth path fits this much of a wave.
FREE_CYCLES = 0.85
LONGEST_GAP_CYCLES = 0.55
SHORTEST_PERIOD_S = 0.28
FEWEST_POINTS = 14
FEWEST_POINTS_A_CYCLE = 4
ENOUGH_POINTS = 64
# A hand or a passer-by may spoil this share of a path.
OUTLIER_SHARE = 0.15
LEAST_AMPLITUDE_PX = 0.4
# A fan goes up and down as far as it goes sideways, and a spring further.
STEEPEST_CHORD = 0.7
WIDEST_ARC_SHARE = 0.3


@dataclass(frozen=True)
class Oscillation:
    """x ≈ centre + amplitude · cos(2π t / period + phase), from `start_s` on."""

    start_s: float
    period_s: float
    cycles: float
    centre: complex
    amplitude_px: float
    explained: float  # share of the variance
    asymmetry: float  # how much further it swings to one side, as a share of the amplitude

    @property
    def evidence(self) -> float:
        """Against chance. It grows with each swing after the first, and with how true they are."""
        return (self.cycles - FREE_CYCLES) * -math.log(1.01 - self.explained)

    @property
    def width_bonus(self) -> float:
        """Counts toward being the bob, which swings wider than any part of its string or stand."""
        return float(self.amplitude_px**0.25)

    def scaled(self, factor: float) -> "Oscillation":
        return replace(self, centre=self.centre * factor, amplitude_px=self.amplitude_px * factor)


def fit_oscillation(
    time_s: Floats, places: Complexes, least_explained: float, cycles: Floats = CYCLES
) -> Oscillation | None:
    """The swing that a path makes, if it is one. `cycles` are the numbers of swings in it to try."""
    if len(time_s) < FEWEST_POINTS or np.ptp(places.real) < 2 * LEAST_AMPLITUDE_PX:
        return None
    start_s, span_s = float(time_s[0]), float(time_s[-1] - time_s[0])
    cycles = cycles[cycles < min(span_s / SHORTEST_PERIOD_S, len(time_s) / FEWEST_POINTS_A_CYCLE)]
    if not len(cycles):
        return None
    every = math.ceil(len(time_s) / ENOUGH_POINTS)
    ago, places = (time_s[::every] - time_s[-1]) / span_s, places[::every]
    waves = np.exp(2j * math.pi * cycles[:, None] * ago)
    misses = np.abs(_best_wave(waves, places.real)[1])
    kept = misses <= quantile(misses, 1 - OUTLIER_SHARE)
    waves, places = waves[:, kept], places[kept]
    best, misses = _best_wave(waves, places.real)
    explained = 1 - float(misses @ misses) / (len(misses) * float(places.real.var()) + 1e-9)
    leniency = min(1, (cycles[best] - FREE_CYCLES) / (CONVINCING_CYCLES - FREE_CYCLES))
    if 1 - explained > leniency * (1 - least_explained) or np.diff(ago).max() * cycles[best] > LONGEST_GAP_CYCLES:
        return None
    return _along_an_arc(waves[best], places, start_s, span_s, float(cycles[best]), explained)


def _best_wave(waves: Complexes, x: Floats) -> tuple[int, Floats]:
    """Which row, scaled, shifted in phase and offset, fits best by least squares, and by how much it misses."""
    waves, x = waves - waves.mean(axis=1, keepdims=True), x - x.mean()
    overlap, power, skew = waves @ x, (waves * waves.conj()).real.sum(axis=1), (waves * waves).sum(axis=1)
    phasors = 2 * (power * overlap.conj() - skew.conj() * overlap) / (power**2 - np.abs(skew) ** 2 + 1e-9)
    best = int(np.argmax((phasors * overlap).real))
    return best, x - (phasors[best] * waves[best]).real


def _along_an_arc(
    wave: Complexes, places: Complexes, start_s: float, span_s: float, cycles: float, explained: float
) -> Oscillation | None:
    """On an arc the height repeats twice a swing, and little of it is left over."""
    twice = wave * wave
    design = np.stack([np.ones(len(wave)), wave.real, wave.imag, twice.real, twice.imag], axis=1)
    terms = np.linalg.solve(design.T @ design + 1e-3 * np.diag([0, 1, 1, 1, 1]), design.T @ places)
    sideways, upward = complex(*terms[1:3].real), complex(*terms[1:3].imag)
    amplitude, width = abs(sideways), float((places - design @ terms).imag.std())
    if amplitude < LEAST_AMPLITUDE_PX or abs(upward) > STEEPEST_CHORD * amplitude:
        return None
    # A wave fitted to a part of itself can be any size.
    if width > WIDEST_ARC_SHARE * amplitude or amplitude > np.ptp(places.real):
        return None
    phase = cmath.phase(sideways)
    chord = complex(terms[1] * math.cos(phase) + terms[2] * math.sin(phase))
    bend = complex(terms[3] * math.cos(2 * phase) + terms[4] * math.sin(2 * phase))
    return Oscillation(start_s, span_s / cycles, cycles, complex(terms[0]), amplitude, explained, (bend / chord).real)
