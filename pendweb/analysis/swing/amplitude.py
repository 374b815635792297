"""The true angles of a swing, and from their amplitude its small-angle period.

A column of angles is taken at its word. A film shows the amplitude only through the camera, in four ways: where the
string points, how much the path curves, how the bob lingers at its ends, and how the period shortens as the swing
decays. One fit of a `film_model` uses them all. It is made under several priors, each weighted by its `evidence`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import fit_linear
from pendweb.analysis.swing.cycles import LEAST_CYCLES_TO_HALVE, CycleResiduals
from pendweb.analysis.swing.evidence import weigh_hypotheses
from pendweb.analysis.swing.film_model import SETTLED_DEVIATIONS, FilmModel, Hypothesis, WeightedPoints
from pendweb.analysis.swing.motion import MOST_AMPLITUDE_RAD, Motion
from pendweb.analysis.swing.period import PeriodFit
from pendweb.analysis.swing.pivot import Pivot, pivot_of
from pendweb.analysis.swing.results import Arc, PeriodBudget
from pendweb.analysis.swing.samples import flattening_px
from pendweb.analysis.swing.waveform import Waveform, ellipse_share, fit_motion, in_slices
from pendweb.records import Caution, Floats, Quantity, Signal, Track
from pendweb.slices import Slices

CREDIBLE = 0.05
NOTABLE_DISAGREEMENT = 0.05
LAST_SHARES, CLEARLY_SURER = (1 / 2, 1 / 3), 0.8
# When the best pendulum misses the swing by this share of its amplitude, its angles mean nothing.
HOPELESS_MISFIT = 0.25
# With a larger misfit than this, a doubtful angle is due to the misfit and not to a straight path.
LARGEST_STRAIGHT_MISFIT = 0.03
# Nobody films a swing as narrow as this. It is something that slides, or a pendulum seen from above.
STRAIGHT_PATH_RAD = math.radians(0.6)


@dataclass(frozen=True, eq=False)
class ModelAverage:
    """All hypotheses about the true angles, each weighted by its probability."""

    hypotheses: tuple[Hypothesis, ...]
    creep: float = 0.0  # the share by which the period changes more, or less, than the recorded angle explains
    pivot: Pivot | None = None  # if the angles rest on it
    rival: Hypothesis | None = None  # it widens the uncertainties, and moves no value
    disagreements: tuple[Caution, ...] = ()

    @property
    def likeliest(self) -> Hypothesis:
        return max(self.hypotheses, key=lambda hypothesis: hypothesis.probability)

    @property
    def _credible(self) -> list[Hypothesis]:
        return [one for one in self.hypotheses if one.probability >= min(CREDIBLE, self.likeliest.probability)]

    @property
    def arc(self) -> Arc | None:
        camera, amplitude_rad = self.likeliest.camera, self.likeliest.motion.amplitude_rad
        return camera.arc(amplitude_rad, 0, self.pivot.source if self.pivot else "arc") if camera else None

    @property
    def least_off_square_rad(self) -> float:
        """How far the camera is off square by the mildest hypothesis that is at all credible."""
        return min(one.least_off_square_rad for one in self._credible)

    @property
    def least_opening(self) -> float:
        return min(one.least_opening for one in self._credible)

    @property
    def circling_slowness(self) -> float:
        return sum(one.probability * one.circling_slowness for one in self.hypotheses)

    def allowing_for_shutter(self, period_s: Quantity) -> Quantity:
        """The mean period is read without a camera, so what the shutter may do to it joins its uncertainty."""
        haste = sum(one.probability * one.shutter_haste for one in self.hypotheses)
        return Quantity(period_s.value, math.hypot(period_s.uncertainty, haste * period_s.value))

    @property
    def misfit_share(self) -> float:
        return min(one.misfit_share for one in self._credible)

    def quantity(self, of: Callable[[Motion], float]) -> Quantity:
        """The mean over the hypotheses. Its uncertainty holds each one's own, and their disagreement."""
        parts = [(one.probability, one.motion.quantity(of, one.covariance)) for one in self.hypotheses]
        mean = sum(weight * part.value for weight, part in parts)
        variance = sum(weight * (part.uncertainty**2 + (part.value - mean) ** 2) for weight, part in parts)
        if self.rival:
            variance += (of(self.rival.motion) - mean) ** 2 / 3  # the truth may lie anywhere on the way to it
        return Quantity(mean, math.sqrt(variance))


def fit_true_angles(
    recording: Track | Signal, swing: Waveform, period: PeriodFit
) -> Slices[tuple[ModelAverage | None, list[Caution]]]:
    """Or else say why a recording that should give them does not."""
    if isinstance(recording, Track):
        drift_px = swing.drift.of(swing.noisy_rest, swing.samples.time_s) - swing.noisy_rest.mean(axis=1, keepdims=True)
        pivot = pivot_of(recording, swing.samples, drift_px)
        if _is_straight(swing, recording, pivot):
            return None, [Caution("straight-path")]
        average = yield from _from_track(swing, period, recording, pivot)
        # A path too short to be surely straight still gets no angle that cannot be told from none.
        is_unbent = pivot is None and average.quantity(lambda motion: motion.amplitude_rad).relative_uncertainty > 1
        if is_unbent and average.misfit_share < LARGEST_STRAIGHT_MISFIT:
            return None, [Caution("straight-path")]
    elif recording.kind == "angle" and swing.size < MOST_AMPLITUDE_RAD:
        average = yield from _from_angles(swing, period.wander_rad)
    else:
        return None, []
    return (None, [Caution("not-free")]) if average.misfit_share > HOPELESS_MISFIT else (average, [])


@dataclass(frozen=True)
class Correction:
    """From the mean period to the small-angle period, with its budget."""

    amplitude_rad: Quantity
    small_angle_period_s: Quantity
    budget: PeriodBudget
    period_ratio: Quantity  # the mean period over the small-angle period
    drift: float  # the share by which the small-angle period surely changes from the first half to the second


def correct_for_amplitude(
    swing: Waveform, period: PeriodFit, cycles: CycleResiduals, average: ModelAverage
) -> Correction:
    """From the whole stretch or, if that is clearly surer, from its last part, whose narrow swings need less of it."""
    (start_s, end_s), drift = swing.samples.span_s, _drift(swing, cycles, average)
    whole = _corrected(swing, period, average, start_s, drift)
    late = (
        _corrected(swing, period.since(since_s, swing, cycles), average, since_s, drift)
        for since_s in (end_s - share * (end_s - start_s) for share in LAST_SHARES)
        if np.count_nonzero(cycles.time_s > since_s) >= LEAST_CYCLES_TO_HALVE
    )
    surest = min(late, key=lambda correction: correction.small_angle_period_s.uncertainty, default=whole)
    is_surer = surest.small_angle_period_s.uncertainty < CLEARLY_SURER * whole.small_angle_period_s.uncertainty
    return surest if is_surer else whole


def _corrected(swing: Waveform, period: PeriodFit, average: ModelAverage, start_s: float, drift: float) -> Correction:
    end_s, slowness = swing.samples.span_s[1], average.circling_slowness
    ratio = average.quantity(
        lambda motion: motion.mean_period_s(start_s, end_s) * motion.natural_frequency_rad_s / math.tau
    ).scaled(1 + slowness)
    period_s = period.period_s.value / ratio.value
    # A path that is off by some share of the amplitude puts the amplitude's effect in doubt by about twice that.
    shape_uncertainty = 2 * math.hypot(ellipse_share(swing), average.misfit_share) * (ratio.value - 1)
    noise_s = math.sqrt(period.period_s.uncertainty**2 - period.jitter_s**2)
    budget = PeriodBudget(
        # Whatever makes the halves differ, their mean is uncertain by half of that.
        fit_s=max(math.hypot(noise_s / ratio.value, period_s * period.step / 2), period_s * drift / 2),
        amplitude_s=period_s * math.hypot(ratio.relative_uncertainty, shape_uncertainty, average.creep, slowness / 2),
        timing_s=period.jitter_s / ratio.value,
    )
    small_angle_period_s = Quantity(period_s, math.hypot(budget.fit_s, budget.amplitude_s, budget.timing_s))
    return Correction(average.quantity(lambda motion: motion.amplitude_rad), small_angle_period_s, budget, ratio, drift)


def _drift(swing: Waveform, cycles: CycleResiduals, average: ModelAverage) -> float:
    """The test of halves: how much the period changes between them, beyond what the amplitude and the noise explain."""

    def change(motion: Motion) -> Quantity:
        phase_rad = swing.motion.amplitude_and_phase(cycles.time_s).phase_rad
        return cycles.change_between_halves(phase_rad - motion.amplitude_and_phase(cycles.time_s).phase_rad)

    noise, lasting = change(average.likeliest.motion).uncertainty, average.quantity(lambda motion: change(motion).value)
    return math.sqrt(max(lasting.value**2 - 4 * (noise**2 + lasting.uncertainty**2), 0))


def _is_straight(swing: Waveform, track: Track, pivot: Pivot | None) -> bool:
    """Whether the path curves less than a filmed pendulum's, in a track that is good enough to show it.

    The ends of an arc rise by its half width times half its amplitude. What goes up and down is taken for a spring
    unless it clearly curves.
    """
    along, across = swing.axes @ swing.coefficients @ swing.terms
    parabola = fit_linear(np.vander(along / swing.size, 3), across + swing.residuals[1])
    rise_px = parabola.quantities(parabola.correlated_covariance())[0]
    uncertainty_px = math.hypot(rise_px.uncertainty, flattening_px(track, rise_px.value))
    least_rise_px = swing.size * STRAIGHT_PATH_RAD / 2
    if pivot:
        length_px = abs(pivot.place_px - complex(*swing.noisy_rest.mean(axis=1)))
        if swing.size**2 < 2 * length_px * (abs(rise_px.value) + 3 * uncertainty_px):
            return False  # a narrow swing from that pivot rises no more
    if abs(swing.axes[0, 1]) > abs(swing.axes[0, 0]) and abs(rise_px.value) < 3 * uncertainty_px:
        return True
    return abs(rise_px.value) < max(least_rise_px, 2 * rise_px.uncertainty) and uncertainty_px < 2 * least_rise_px


def _from_angles(swing: Waveform, wander_rad: float) -> Slices[ModelAverage]:
    """For a recording that holds the angle itself. A period that does not keep to that angle is the more doubtful."""
    points = WeightedPoints(swing, wander_rad)
    start = swing.motion.with_amplitude(swing.size, swing.samples.span_s[1])
    start = start if swing.axes[0, 0] > 0 else start.mirrored()

    def misfit(motion: Motion, creep: Floats) -> Floats:
        return points.misfit(points.amplitude_and_phase(motion, float(creep[0])).angle_and_speed()[0][None])

    creep = np.array([points.likely_creep(start)])
    fit = yield from in_slices(fit_motion(misfit, start, SETTLED_DEVIATIONS, creep, np.ones(1)))
    covariance = fit.unit_covariance()
    unexplained = fit.parameters[-1] ** 2 - 4 * (covariance[-1, -1] + points.wander_creep**2)
    hypothesis = Hypothesis(start.with_parameters(fit.parameters), covariance, 1.0, points.misfit_share(fit.residuals))
    return ModelAverage((hypothesis,), math.sqrt(max(unexplained, 0)))


def _from_track(swing: Waveform, period: PeriodFit, track: Track, pivot: Pivot | None) -> Slices[ModelAverage]:
    film = FilmModel(swing, WeightedPoints(swing, period.wander_rad), track, pivot)
    timed_rad = swing.motion.quantity(lambda motion: motion.amplitude_rad, period.covariance)
    verdict = yield from weigh_hypotheses(film, timed_rad)
    disagreements = []
    if verdict.rival:
        picture_rad = sum(one.probability * one.motion.amplitude_rad for one in verdict.hypotheses)
        angles = {
            "picture_deg": math.degrees(picture_rad),
            "timing_deg": math.degrees(verdict.rival.motion.amplitude_rad),
        }
        disagreements.append(Caution("timing-disagrees", angles))
    if pivot and verdict.is_pivot_stray:
        angles = {"pivot_deg": math.degrees(film.string_rad), "arc_deg": math.degrees(film.arc_rad)}
        if abs(math.log(film.string_rad / film.arc_rad)) > NOTABLE_DISAGREEMENT:
            disagreements.append(Caution("pivot-disagrees" if pivot.source == "mark" else "string-disagrees", angles))
        pivot = pivot if pivot.source == "mark" else None
    return ModelAverage(verdict.hypotheses, 0.0, pivot, verdict.rival, tuple(disagreements))
