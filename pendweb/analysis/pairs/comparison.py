"""Model against experiment: how long a prediction made at the release holds."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pendweb.analysis.monte_carlo import Forecast, Uncertainties, draw_errors, monte_carlo, perturbed
from pendweb.analysis.pairs.double_fit import DoubleFit, FittedModel, follow_pieces
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.analysis.pairs.trials import Repeats, Trial, averaged, motion_of, starting_alike, trials_of
from pendweb.dynamics.double import DoublePendulum, MomentBalance
from pendweb.dynamics.simple import wrapped
from pendweb.records import Caution, Floats, Mask

STRAY_RAD = math.radians(10)
# One bad frame does not end a prediction: it must fail in this many running.
SAMPLES_TO_FAIL = 3
# A measurement has left the band when it lies outside by more than this many times its own scatter.
BAND_MARGIN_RMS = 2
BAND_RUNS = 400
# Plots go on a little past the horizon, to show the parting.
SHOWN_PAST_HORIZON_SWINGS = 3
# The upper link's length follows from the timing alone. Past this mismatch, a length or the clock is wrong.
MOST_LENGTH_MISMATCH = 0.15


@dataclass(frozen=True)
class Rig:
    """The pendulum as the user measured it with scales and a ruler."""

    pendulum: DoublePendulum
    uncertainties: Uncertainties

    def __post_init__(self) -> None:
        """Drawing a single run refuses impossible uncertainties now, and not after the long work."""
        perturbed(self.pendulum, self.uncertainties, (0, 0, 0, 0), draw_errors(runs=1, seed=0))


@dataclass(frozen=True, eq=False)
class Prediction:
    """A model's states at the experiment's times, and when it fails; None if it never does."""

    states: Floats
    rms_rad: float
    strays_at_s: float | None


@dataclass(frozen=True, eq=False)
class Comparison:
    fit: DoubleFit
    trials: tuple[Trial, ...]
    repeats: Repeats
    fitted: Prediction
    frictionless: Prediction
    rig: Rig | None = None
    of_rig: Prediction | None = None
    forecast: Forecast | None = None
    leaves_band_at_s: float | None = None

    @property
    def fails_at_s(self) -> float | None:
        """When the set-up's model fails, or without one the fitted model."""
        moments = ((self.of_rig or self.fitted).strays_at_s, self.leaves_band_at_s)
        return min((moment for moment in moments if moment is not None), default=None)

    @property
    def horizon_s(self) -> float:
        """If the model never fails, the time for which it is known to hold."""
        return float(self.repeats.mean.time_s[-1]) if self.fails_at_s is None else self.fails_at_s

    @property
    def trials_part_at_s(self) -> float | None:
        """No model can be expected to outlast the experiment's own repeatability."""
        deviation_rad = self.repeats.deviation_rad
        return None if deviation_rad is None else _first_failure_s(self.repeats.mean, deviation_rad > STRAY_RAD)

    def until_they_part(self, *models: Prediction) -> PairSamples:
        """The measured motion, until a little after the last of these models has strayed."""
        last_s = max(math.inf if model.strays_at_s is None else model.strays_at_s for model in models)
        return self.shown_past(last_s)

    def shown_past(self, horizon_s: float) -> PairSamples:
        return self.repeats.mean.during(0, horizon_s + SHOWN_PAST_HORIZON_SWINGS * self.fit.motion.swing_s)

    def cautions(self) -> Iterator[Caution]:
        yield from self.fit.cautions
        if unlike := len(self.trials) - len(self.repeats.trials):
            yield Caution("double-trials-differ", {"count": unlike, "total": len(self.trials)})
        if self.fails_at_s is None:
            yield Caution("double-horizon-not-reached", {"seconds": self.horizon_s})
        if self.rig:
            typed_m = self.rig.pendulum.upper.length_m
            found_m = upper_length_m(self.fit.fitted.balance, self.rig.pendulum.gravity_m_s2)
            if abs(math.log(found_m / typed_m)) > MOST_LENGTH_MISMATCH:
                facts = {"found_cm": 100 * found_m, "typed_cm": 100 * typed_m, "factor": math.sqrt(found_m / typed_m)}
                yield Caution("double-length-differs", facts)


def upper_length_m(balance: MomentBalance, gravity_m_s2: float) -> float:
    """B/W₂ = L₁/g, whatever the masses are."""
    length_m: float = gravity_m_s2 * balance.shared_inertia / balance.lower_weight
    return length_m


def compare(fit: DoubleFit, rig: Rig | None, chosen: int | None = None) -> Generator[float | None, None, Comparison]:
    """Follow the chosen trial and those that start like it; by default, the release that was repeated most."""
    trials, swing_s = trials_of(fit), fit.motion.swing_s
    groups = [starting_alike(trial, trials, swing_s) for trial in trials]
    most_repeated = max(groups, key=lambda group: (len(group), group[0].from_rest))
    group = groups[chosen] if chosen is not None and 0 <= chosen < len(groups) else most_repeated
    repeats = averaged(group, swing_s)
    models = [fit.fitted, fit.frictionless]
    if rig:
        models.append((yield from follow_pieces(rig.pendulum.balance, fit.fitted.zero_rad, fit.pieces, fit.kept)))
    predictions = []
    for model in models:
        yield None
        predictions.append(_predicted(model, repeats))
    comparison = Comparison(fit, trials, repeats, predictions[0], predictions[1])
    if rig is None:
        return comparison
    shown = comparison.until_they_part(predictions[2])
    forecast = yield from monte_carlo(
        rig.pendulum, rig.uncertainties, repeats.start.tolist(), np.append(0, shown.time_s), BAND_RUNS
    )
    leaves_s = _first_failure_s(shown, _outside(forecast, shown, BAND_MARGIN_RMS * fit.fitted.rms_rad))
    return replace(comparison, rig=rig, of_rig=predictions[2], forecast=forecast, leaves_band_at_s=leaves_s)


def _predicted(model: FittedModel, repeats: Repeats) -> Prediction:
    states = motion_of(model.balance, repeats.start, repeats.mean.time_s)
    return Prediction(states, model.rms_rad, strays_at_s(repeats.mean, states[:2]))


def strays_at_s(measured: PairSamples, angles_rad: Floats) -> float | None:
    return _first_failure_s(measured, np.abs(wrapped(angles_rad - measured.angles_rad)) > STRAY_RAD)


def _outside(forecast: Forecast, measured: PairSamples, margin_rad: float) -> Mask:
    bands = forecast.angle1_rad, forecast.angle2_rad
    low, high = np.array([band.low95[1:] for band in bands]), np.array([band.high95[1:] for band in bands])
    return (measured.angles_rad < low - margin_rad) | (measured.angles_rad > high + margin_rad)


def _first_failure_s(samples: PairSamples, fails: Mask) -> float | None:
    running = np.convolve(fails.any(axis=0), np.ones(SAMPLES_TO_FAIL), mode="valid")
    failures = np.flatnonzero(running == SAMPLES_TO_FAIL)
    return float(samples.time_s[failures[0]]) if len(failures) else None
