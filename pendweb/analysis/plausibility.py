"""Whether a period or a g can be a pendulum's on Earth, and the mistakes that would explain one that cannot."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pendweb.analysis.gravity import ROD_FACTOR, body_factors, discrepancy, implied_length, local_gravity
from pendweb.analysis.setup import LIMITS, Setup
from pendweb.analysis.swing import Swing
from pendweb.records import Caution, Quantity

# A careful school measurement lands within 1 %, so more than that is a mistake if the uncertainty cannot explain it.
FAR_OFF_SHARE = 0.01
FAR_OFF_DEVIATIONS = 3
# A length taken to the wrong end of the bob, or from the wrong point of the support, is off by no more than this.
MISPLACED_END_SHARE = 0.2
# Undoing a mistake brings g this close, since whoever makes one also measures less carefully. At most 8 % remain.
REMAINING_SHARE, MOST_REMAINING_SHARE = 0.02, 0.08
# A cause that is this much less likely than the best is not worth the reader's time.
LEAST_ODDS = 0.05
# From a bead on a thread to a stairwell.
USUAL_LENGTHS_M = (0.02, 12)
# A school pendulum's quality factor is some hundreds, and a heavy ball's on a fine wire a few thousand.
HIGHEST_QUALITY_FACTOR = 5000
# A paper clip weighs this much.
LIGHTEST_BOB_KG = 0.0005

WRONG_UNIT_FACTORS = (10, 100, 1000, 0.1, 0.01, 0.001)
CENTIMETRES_PER_INCH = 2.54
SLOW_MOTION_FACTORS = (2, 4, 5, 8, 10, 16, 32)
# The rate at which it was filmed, and the one at which it is played or counted.
FRAME_RATE_MIX_UPS = ((30, 25), (25, 30), (30, 24), (24, 30), (60, 25), (30, 60), (50, 30), (25, 24), (24, 25))


@dataclass(frozen=True)
class Suspect:
    """A mistake, the factor by which it multiplies g, and how common it is beside the others."""

    factor: float
    caution: Caution
    prior: float = 1


def cautions_about_period(period_s: Quantity, setup: Setup) -> tuple[Caution, ...]:
    """For a run without a length: nothing if the length that it implies is a usual one."""
    length_m = implied_length(period_s, setup).value
    shortest_m, longest_m = USUAL_LENGTHS_M
    if shortest_m <= length_m <= longest_m:
        return _about_the_mass(setup)
    if shortest_m <= length_m / 1000**2:
        cause = Caution("period-milliseconds")
    else:
        cause = Caution("period-slow-motion" if length_m > longest_m else "period-too-fast")
    return Caution("period-implausible", {"period_s": period_s.value, "length": float(f"{length_m:.2g}")}), cause


def cautions_about_decay(swing: Swing) -> tuple[Caution, ...]:
    """A swing that surely loses less than any free one does is driven, or was made by a formula."""
    damping, least_per_s = swing.damping_per_s, math.pi / swing.period_s.value / HIGHEST_QUALITY_FACTOR
    is_explained = any(caution.code == "swing-grows" for caution in swing.cautions)
    keeps_its_size = damping and damping.value + 2 * damping.uncertainty < least_per_s
    return (Caution("no-decay"),) if keeps_its_size and not is_explained else ()


def cautions_about(g_m_s2: Quantity, setup: Setup, swing: Swing | None = None) -> tuple[Caution, ...]:
    """For a run: nothing for a plausible g; else the mistakes that would explain it, the likeliest first."""
    if (ratio := _ratio_if_far_off(g_m_s2, setup)) is None:
        return _about_the_mass(setup)
    length_cm = 100 * (setup.length_m or 0)
    suspects = [*_of_any_clock(), *_of_a_film(setup), *_of_the_frames(swing), *_of_the_apparatus(setup)]
    suspects += [
        Suspect(factor, Caution("g-wrong-unit", {"length_cm": length_cm / factor})) for factor in WRONG_UNIT_FACTORS
    ]
    if length_cm and abs(ratio - 1) < MISPLACED_END_SHARE:
        excess_cm = length_cm * (1 - 1 / ratio)
        facts = {"by_cm": abs(excess_cm)}
        end = Caution("g-length-too-long", facts) if excess_cm > 0 else Caution("g-length-too-short", facts)
        # It can explain any small error, and so is the weaker explanation the larger the error is.
        suspects.append(Suspect(ratio, end, prior=REMAINING_SHARE / abs(ratio - 1)))
    causes = _likeliest(suspects, ratio, g_m_s2) or [Caution("g-unexplained", {"length_cm": length_cm / ratio})]
    far_off = Caution("g-far-off", {"g": g_m_s2.value, "expected": g_m_s2.value / ratio})
    return far_off, *causes, *(() if Caution("g-mass-unit") in causes else _about_the_mass(setup))


def cautions_about_series(g_m_s2: Quantity, swings: float | None = None) -> tuple[Caution, ...]:
    """The same for a fit to several lengths. `swings` is the count that all its hand-timed rows share."""
    if (ratio := _ratio_if_far_off(g_m_s2, Setup())) is None:
        return ()
    suspects = [*_of_any_clock(), Suspect(1 / 4, Caution("g-double-period"))]
    suspects += [Suspect(factor, Caution("series-g-unit", {"factor": float(factor)})) for factor in WRONG_UNIT_FACTORS]
    if swings and swings >= 3:
        # Calling out "one" at the release is the classic slip.
        for true_count, prior in ((swings - 1, 2), (swings + 1, 0.5)):
            caution = Caution("g-miscounted", {"stated": float(swings), "likely": float(true_count)})
            suspects.append(Suspect((swings / true_count) ** 2, caution, prior))
    return Caution("series-g-far-off", {"g": g_m_s2.value}), *_likeliest(suspects, ratio, g_m_s2)


def _ratio_if_far_off(g_m_s2: Quantity, setup: Setup) -> float | None:
    off = discrepancy(g_m_s2, local_gravity(setup))
    # A length that is far too short has an uncertainty to match, which must not excuse it.
    is_chance = abs(off.deviations) < FAR_OFF_DEVIATIONS and abs(off.share) < MISPLACED_END_SHARE
    return None if abs(off.share) < FAR_OFF_SHARE or is_chance else g_m_s2.value / local_gravity(setup).value


def _likeliest(suspects: Iterable[Suspect], ratio: float, g_m_s2: Quantity) -> list[Caution]:
    """By Bayes' rule, among those that leave clearly less to explain than there was."""
    deviation = math.hypot(REMAINING_SHARE, g_m_s2.relative_uncertainty)
    remainders = ((abs(math.log(ratio / suspect.factor)), suspect) for suspect in suspects)
    weighed = [
        (suspect.prior * math.exp(-((remainder / deviation) ** 2) / 2), suspect.caution)
        for remainder, suspect in remainders
        if remainder < min(MOST_REMAINING_SHARE, abs(math.log(ratio)) / 2)
    ]
    weighed.sort(key=lambda pair: -pair[0])
    return [caution for weight, caution in weighed if weight >= LEAST_ODDS * weighed[0][0]]


def _of_any_clock() -> Iterator[Suspect]:
    yield Suspect(4, Caution("g-half-period"))
    yield Suspect(1 / 1000**2, Caution("period-milliseconds"))
    yield Suspect(1 / CENTIMETRES_PER_INCH, Caution("g-inches"))


def _of_a_film(setup: Setup) -> Iterator[Suspect]:
    applied = setup.slowed or 1
    for slowed in SLOW_MOTION_FACTORS:
        if slowed != applied:
            yield Suspect((applied / slowed) ** 2, Caution("g-slow-motion", {"factor": float(slowed)}))
    if applied != 1:
        yield Suspect(applied**2, Caution("g-not-slowed"), prior=2)
    yield Suspect(1 / 4, Caution("g-double-period"), prior=0.5)


def _of_the_frames(swing: Swing | None) -> Iterator[Suspect]:
    """What the recording's own clock bears out outweighs the apparatus, which is not blamed for the same error."""
    is_labelled = swing and swing.health.clock in ("file", "table")
    for filmed, played in FRAME_RATE_MIX_UPS:
        facts = {"filmed": float(filmed), "played": float(played), "factor": filmed / played}
        is_borne_out = swing and is_labelled and abs(swing.health.frame_rate_hz / played - 1) < FAR_OFF_SHARE
        yield Suspect((played / filmed) ** 2, Caution("g-frame-rate", facts), prior=4 if is_borne_out else 0.1)
    for caution in swing.cautions if swing else ():
        if caution.code in ("frames-skipped", "frames-repeated"):
            yield Suspect(float(caution.facts["factor"]) ** 2, Caution("g-frames-lost"), prior=100)


def _of_the_apparatus(setup: Setup) -> Iterator[Suspect]:
    if setup.shape == "rod":
        yield Suspect(ROD_FACTOR, Caution("g-not-a-rod"))
        return
    # A rod may have been measured to its end or to its middle.
    yield Suspect(1 / ROD_FACTOR, Caution("g-rod"))
    yield Suspect(1 / (2 * ROD_FACTOR), Caution("g-rod"), prior=0.5)
    if setup.length_m and setup.bob_mass_kg and 1000 * setup.bob_mass_kg <= LIMITS["bob_mass_kg"][1]:
        period_s = math.tau * math.sqrt(setup.length_m / local_gravity(setup).value)
        as_typed, heavier = (
            math.prod(body_factors(apparatus, setup.length_m, period_s).values())
            for apparatus in (setup, replace(setup, bob_mass_kg=1000 * setup.bob_mass_kg))
        )
        yield Suspect(as_typed / heavier, Caution("g-mass-unit"), prior=100 if _about_the_mass(setup) else 0.1)


def _about_the_mass(setup: Setup) -> tuple[Caution, ...]:
    least_kg = max(LIGHTEST_BOB_KG, setup.string_mass_kg or 0)
    return (Caution("g-mass-unit"),) if setup.bob_mass_kg and setup.bob_mass_kg < least_kg else ()
