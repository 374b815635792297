"""From the naive g to the final one, with every uncertainty, and how it compares with local gravity."""

import math
from collections.abc import Mapping

from pendweb.analysis.gravity import Effect, Gravity, Source, discrepancy, local_gravity
from pendweb.analysis.setup import Setup
from pendweb.experiments.result import Hint
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.readouts import length_assumption
from pendweb.formats.figures import Table
from pendweb.formats.report import Block
from pendweb.words.language import measured, number, phrase, say

EFFECTS: dict[Effect, str] = {
    "amplitude": phrase("Amplitude"),
    "rod": phrase("Uniform rod"),
    "size": phrase("Size of the ball"),
    "plate": phrase("Size of the phone"),
    "string": phrase("Mass of the string"),
    "buoyancy": phrase("Buoyancy"),
    "carried-air": phrase("Air carried along"),
}
SOURCES: dict[Source, str] = {
    "length": phrase("Length"),
    "timing": phrase("Timing"),
    "fit": phrase("Fit"),
    "amplitude": phrase("Amplitude"),
    "plate": phrase("Size of the phone"),
}
ADVICE: dict[Source, str] = {
    "length": phrase("The length is the largest uncertainty: measure it more finely, or use a longer pendulum."),
    "timing": phrase("Timing is the largest uncertainty: measure for longer, and from a video file if you can."),
    "fit": phrase("The fit is the largest uncertainty: measure for longer, in good light, with the camera still."),
    "amplitude": phrase("The amplitude is the largest uncertainty: use a smaller swing, and film it square on."),
    "plate": phrase("The phone's size is the largest uncertainty: use longer strings."),
}
# Chance alone keeps 95 % of honest measurements within this many standard deviations.
AGREEING_DEVIATIONS = 2


def budget_blocks(run: FittedRun) -> tuple[Block, ...]:
    if (gravity := run.gravity) is None:
        return (Hint(say("Give the length to get g.")),)
    meaning = say("The formula g = 4π²L/T² holds for a point mass in a tiny swing. Each row corrects for a real one.")
    factors = {say(EFFECTS[effect]): factor for effect, factor in gravity.factors.items()}
    shares = {say(SOURCES[source]): share for source, share in gravity.relative_uncertainties.items()}
    return (
        Hint(meaning),
        correction_table("g", "m/s²", "4π²L/T²", gravity.naive_m_s2, factors),
        uncertainty_table("g", "m/s²", gravity.g_m_s2.value, shares),
        say("Rounded to its uncertainty, g is {g}.", g=measured(gravity.g_m_s2, "m/s²")),
        _advice(gravity.largest_source, run.has_angles),
        length_assumption(run.setup),
        _comparison(gravity, run.setup),
    )


def _advice(largest: Source, has_angles: bool) -> str:
    if largest == "amplitude" and not has_angles:
        return say("The unknown amplitude is the largest uncertainty: film the swing from the front.")
    return say(ADVICE[largest])


def correction_table(symbol: str, unit: str, formula: str, naive: float, factors: Mapping[str, float]) -> Table:
    value, rows = naive, [(say("None: {formula}", formula=formula), "", number(naive, ".5f"))]
    for label, factor in factors.items():
        rows.append((label, number(value * (factor - 1), "+.5f"), number(value * factor, ".5f")))
        value *= factor
    if factors:
        rows.append((say("All together"), number(value - naive, "+.5f"), number(value, ".5f")))
    header = say("Correction"), say("Change ({unit})", unit=unit), f"{symbol} ({unit})"
    return Table(header, tuple(rows), ends_in_total=True)


def uncertainty_table(symbol: str, unit: str, value: float, shares: Mapping[str, float]) -> Table:
    shares = {**shares, say("All, in quadrature"): math.hypot(*shares.values())}
    rows = tuple((label, number(share * value, ".5f"), number(100 * share, ".4f")) for label, share in shares.items())
    return Table((say("Uncertainty"), f"± {unit}", say("% of {symbol}", symbol=symbol)), rows, ends_in_total=True)


def _comparison(gravity: Gravity, setup: Setup) -> str:
    expected = local_gravity(setup)
    off = discrepancy(gravity.g_m_s2, expected)
    g = measured(expected, "m/s²")
    if setup.latitude_rad is None:
        place = say("With no latitude given, gravity is taken as {g}.", g=g)
    elif setup.height_m is None:
        place = say("Gravity at this latitude, near sea level, is {g}.", g=g)
    else:
        place = say("Gravity at this latitude and height is {g}.", g=g)
    difference = say(
        "Your g differs by {percent:+.2f} %, or {deviations:.1f} standard deviations.",
        percent=100 * off.share,
        deviations=abs(off.deviations),
    )
    if abs(off.deviations) <= AGREEING_DEVIATIONS:
        verdict = say("The two agree.")
    else:
        verdict = say("That is more than chance explains: check the length first.")
    return f"{place} {difference} {verdict}"
