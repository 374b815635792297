"""A Monte Carlo forecast as curves."""

from pendweb.analysis.monte_carlo import Band
from pendweb.formats.figures import Colour, Curve
from pendweb.records import Floats
from pendweb.words.language import say


def band_curves(time_s: Floats, band: Band, per_si_unit: float, colour: Colour = "blue") -> tuple[Curve, ...]:
    median = band.median * per_si_unit
    return (
        Curve(say("95 % of runs"), time_s, median, colour, "band", band.low95 * per_si_unit, band.high95 * per_si_unit),
        Curve(say("68 % of runs"), time_s, median, colour, "band", band.low68 * per_si_unit, band.high68 * per_si_unit),
        Curve(say("Median"), time_s, median, colour),
    )
