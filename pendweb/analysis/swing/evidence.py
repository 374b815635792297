"""Which kinds of recording a film may be, and how probable it makes each: Bayesian model averaging.

The path, the string and the timing all bear witness to the amplitude. The picture has the last word: the timing, which
a bad clock can bend at will, is heard only where the picture allows what it says.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pendweb.analysis.least_squares import Fit, fit_linear
from pendweb.analysis.swing.film_model import FilmModel, Hypothesis, parameters_of
from pendweb.analysis.swing.priors import (
    CONICAL,
    FROM_ABOVE,
    PRIORS,
    STRETCHED,
    WITH_STRAY_PIVOT,
    Imperfections,
    Prior,
)
from pendweb.analysis.swing.waveform import MOTION_PRIORS
from pendweb.records import Floats, Quantity
from pendweb.slices import Slices

# A prior is not fitted when, by the look of a looser fit, it is this many times less probable, as a logarithm.
NEGLIGIBLE_LOG_EVIDENCE = 5.0
# The picture alone rules out an unusual view that is this far behind the best, as a logarithm.
RULED_OUT_LOG_EVIDENCE = 8.0
# Plainness makes up for less χ² than this.
HOPELESS_CHI_SQUARED = 100.0
NEGLIGIBLE_PROBABILITY = 1e-4
RIVAL_ODDS = 0.2
# What a right model adds to χ², beyond a free-form curve: about one for each number that describes the shape.
USUAL_EXCESS_CHI_SQUARED = 12.0
# Beyond this many times that, the fit starts again with less trust in the track, lest it twist the camera to suit.
MOST_VARIANCE_FACTOR = 2.0
MOST_TRIES = 3
# When the arc and another witness differ by more than this share of the amplitude, the view may be an unusual one.
SUSPECT_DIFFERENCE = 0.1
FIRST_OPENING = 0.15


class Verdict(NamedTuple):
    hypotheses: tuple[Hypothesis, ...]
    rival: Hypothesis | None  # an unusual view that the timing calls for, and the picture neither shows nor rules out
    is_pivot_stray: bool


@dataclass(frozen=True, eq=False)
class _Family:
    """Priors whose fits lie close together, with a fit under one that is looser than them all and trusts no timing."""

    priors: tuple[Prior, ...]
    guess: Floats  # of all possible parameters
    loose: Prior
    fit: Fit

    def foretold(self, film: FilmModel, *, doubting_timing: bool) -> dict[Prior, Fit]:
        priors = (film.suited(prior.doubting_timing() if doubting_timing else prior) for prior in self.priors)
        return {prior: _under_another_prior(self._condensed, self.loose, prior) for prior in priors}

    @cached_property
    def _condensed(self) -> Fit:
        """The same to first order, with the points' thousands of rows turned into one for each parameter."""
        fit, points = self.fit, len(self.fit.residuals) - len(self.fit.parameters)
        rows = np.column_stack([fit.jacobian, fit.residuals])
        rows = np.vstack([np.linalg.qr(rows[:points], mode="r"), rows[points:]])
        return Fit(fit.parameters, rows[:, -1], rows[:, :-1])

    @property
    def start(self) -> Floats:
        parameters = np.zeros(len(has := parameters_of(self.loose)))
        parameters[has] = self.fit.parameters
        return parameters


def weigh_hypotheses(film: FilmModel, timed_rad: Quantity) -> Slices[Verdict]:
    """`timed_rad` is the amplitude that the timing alone would give."""
    seen, unseen = yield from _families(film, timed_rad)
    fits = yield from _likely_fits(film, seen)
    log_evidence, variance_factor = _log_evidence(fits, film)
    with_pivot = {prior: fit for prior, fit in fits.items() if not prior.doubts_pivot}
    is_pivot_stray = _total(log_evidence, with_pivot) < _total(log_evidence, fits) - math.log(2)
    if film.pivot and film.pivot.source == "mark":
        fits = with_pivot
        log_evidence, variance_factor = _log_evidence(fits, film)
    least_evidence = max(log_evidence.values()) + math.log(NEGLIGIBLE_PROBABILITY)
    fits = {prior: fit for prior, fit in fits.items() if not log_evidence[prior] < least_evidence}
    total = _total(log_evidence, fits)
    hypotheses = tuple(
        film.hypothesis(prior, fit, math.exp(log_evidence[prior] - total), variance_factor)
        for prior, fit in fits.items()
    )
    rival, least = None, total + math.log(RIVAL_ODDS)
    for family in unseen:
        prior = film.suited(family.priors[0])
        fit = yield from film.fitted(prior, family.guess)
        if (own := _log_evidence({prior: fit}, film, variance_factor)[0][prior]) > least:
            rival, least = film.hypothesis(prior, fit, 0.0, variance_factor), own
    return Verdict(hypotheses, rival, is_pivot_stray)


def _likely_fits(film: FilmModel, families: list[_Family]) -> Slices[dict[Prior, Fit]]:
    """Each family's plainest prior, which a looser fit can foretell badly, and the others that look worth fitting."""
    fits: dict[Prior, Fit] = {}
    foretold: dict[Prior, Fit] = {}
    starts: dict[Prior, Floats] = {}
    for family in families:
        plainest = film.suited(family.priors[0])
        fits[plainest] = yield from film.fitted(plainest, family.guess)
        own = family.foretold(film, doubting_timing=False) | family.foretold(film, doubting_timing=True)
        foretold |= own
        starts |= {prior: family.start for prior in own if prior != plainest}
    promises, variance_factor = _log_evidence(foretold, film)
    # A prior may do worse than foretold, so each is held against those that have really been fitted.
    for prior in sorted(starts, key=lambda prior: (prior.doubts_pivot, -promises[prior])):
        if promises[prior] > max(_log_evidence(fits, film, variance_factor)[0].values()) - NEGLIGIBLE_LOG_EVIDENCE:
            least = min(fit.sum_of_squares for fit in fits.values())
            fits[prior] = yield from film.fitted(prior, starts[prior], least + variance_factor * HOPELESS_CHI_SQUARED)
    return fits


def _families(film: FilmModel, timed_rad: Quantity) -> Slices[tuple[list[_Family], list[_Family]]]:
    """The usual kinds of recording with the unusual ones that the picture shows, and those that it merely allows."""
    usual = yield from _family(film, (*PRIORS, *(WITH_STRAY_PIVOT if film.pivot else ())), film.first_parameters)
    families = [usual]
    for priors, guess in _unusual_views(film, usual, timed_rad):
        families.append((yield from _family(film, priors, guess)))
    for tries_left in reversed(range(MOST_TRIES)):
        by_picture = [family.foretold(film, doubting_timing=True) for family in families]
        variance_factor = min(_log_evidence(fits, film)[1] for fits in by_picture)
        totals = np.array([_total(_log_evidence(fits, film, variance_factor)[0], fits) for fits in by_picture])
        behind = dict(zip(families, (totals.max() - totals).tolist(), strict=True))
        best = min(families, key=behind.__getitem__)
        if tries_left and variance_factor > MOST_VARIANCE_FACTOR:
            film.points.inflate_variance(variance_factor)
        elif not (tries_left and film.points.improved_by(best.fit)):
            break
        families = [families[0], *(family for family in families[1:] if behind[family] < RULED_OUT_LOG_EVIDENCE)]
        for index, family in enumerate(families):
            families[index] = replace((yield from _family(film, family.priors, family.start)), guess=family.guess)
    unusual = sorted(families[1:], key=behind.__getitem__, reverse=True)
    # A string and a path hold the amplitude between them. A path alone must prefer the view, lest timing choose.
    most_behind = RULED_OUT_LOG_EVIDENCE if film.pivot else behind[families[0]]
    # Of two guesses under the same priors, the better stays.
    seen = {family.priors: family for family in unusual if behind[family] < most_behind}
    unseen = [family for family in unusual if most_behind <= behind[family] < RULED_OUT_LOG_EVIDENCE]
    return [families[0], *seen.values()], unseen


def _family(film: FilmModel, priors: tuple[Prior, ...], start: Floats) -> Slices[_Family]:
    spreads = Imperfections(*np.max([prior.spreads for prior in priors], axis=0).tolist())
    loose = film.suited(Prior(1, spreads).doubting_timing())
    return _Family(priors, start, loose, (yield from film.fitted(loose, start)))


def _unusual_views(film: FilmModel, usual: _Family, timed_rad: Quantity) -> list[tuple[tuple[Prior, ...], Floats]]:
    """Those that something hints at, each with a place to start from."""
    arc_rad = film.arc_rad
    views: list[tuple[tuple[Prior, ...], Floats]] = []
    if film.pivot:
        # What flattens the arc shortens the string as much, so the truth lies midway.
        other_rad = 2 * math.atan(math.sqrt(math.tan(arc_rad / 2) * math.tan(film.string_rad / 2)))
        differs = abs(math.log(film.string_rad / arc_rad)) > SUSPECT_DIFFERENCE
    else:
        other_rad = timed_rad.value
        differs = abs(other_rad - arc_rad) > SUSPECT_DIFFERENCE * arc_rad + 2 * timed_rad.uncertainty
    if differs:
        flattening = math.tan(arc_rad / 2) / math.tan(other_rad / 2)
        views.append((STRETCHED, film.start_at(other_rad, widening=-math.log(flattening))))
        if flattening < 1:
            views += [(FROM_ABOVE, film.start_at(other_rad, pitch_rad=way * math.acos(flattening))) for way in (1, -1)]
    if film.points.strays_across:
        amplitude_rad = film.amplitude_rad(usual.fit)
        views += [(CONICAL, film.start_at(amplitude_rad, opening=way * FIRST_OPENING)) for way in (1, -1)]
    return views


def _under_another_prior(fit: Fit, fitted: Prior, prior: Prior) -> Fit:
    """The fit with a tighter prior in place of its own, to first order."""
    had = parameters_of(fitted)
    kept = parameters_of(prior)[had]
    ratios = [old / new if new else 0.0 for old, new in zip(fitted.spreads, prior.spreads, strict=True) if old]
    residuals = fit.residuals - fit.jacobian[:, ~kept] @ fit.parameters[~kept]
    scales = np.ones(len(residuals))
    scales[-MOTION_PRIORS - len(ratios) : -MOTION_PRIORS] = ratios
    return fit_linear(fit.jacobian[:, kept] * scales[:, None], residuals * scales)


def _log_evidence(
    fits: dict[Prior, Fit], film: FilmModel, variance_factor: float | None = None
) -> tuple[dict[Prior, float], float]:
    """By Laplace's approximation: a prior gains by fitting well, and loses by freedom that it did not need.

    When even the best fits badly, the track holds something that no prior knows. All variances then grow by a factor
    (the square of the Birge ratio), which is returned too.
    """
    excess = min(fit.sum_of_squares for fit in fits.values()) - film.points.least_misfit
    variance_factor = variance_factor or max(1.0, excess / USUAL_EXCESS_CHI_SQUARED)
    log_evidence = {
        prior: math.log(prior.share)
        + float(np.linalg.slogdet(fit.unit_covariance())[1]) / 2
        - sum(math.log(spread) for spread in prior.spreads if spread)
        - fit.sum_of_squares / (2 * variance_factor)
        for prior, fit in fits.items()
    }
    return log_evidence, variance_factor


def _total(log_evidence: dict[Prior, float], priors: Iterable[Prior]) -> float:
    return float(np.logaddexp.reduce([log_evidence[prior] for prior in priors]))
