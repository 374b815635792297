"""Each swing as a row of a table, and the damping as a student counts it from those rows."""

import math

from pendweb.analysis.decay import Decay, cycle_counts
from pendweb.experiments.result import Hint
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.plots import Scale
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Table
from pendweb.formats.report import Block
from pendweb.records import Quantity
from pendweb.words.language import measured, number, say
from pendweb.words.numbers import significant

# More would stall a phone and fill ten pages. The CSV has them all.
MOST_SHOWN_CYCLES = 300


def cycles_csv(run: FittedRun) -> CsvTable:
    cycles = run.swing.cycles
    peak, factor = ("peak_deg", math.degrees(1)) if run.curves_are_angles else ("peak", Scale.of(run).factor)
    columns = cycle_counts(cycles) + 1, cycles.time_s, cycles.amplitude_rad * factor
    rows = zip(*(it.tolist() for it in (*columns, cycles.period_s, cycles.period_uncertainty_s)), strict=True)
    return ("cycle", "t_s", peak, "period_s", "period_uncertainty_s"), list(rows)


def cycles_blocks(run: FittedRun) -> tuple[Block, ...]:
    cycles, scale = run.swing.cycles, Scale.of(run)
    if not len(cycles.time_s):
        return (Hint(say("No full cycle yet.")),)
    counts, shown = cycle_counts(cycles), min(len(cycles.time_s), MOST_SHOWN_CYCLES)
    rows = tuple(
        (
            number(counts[row] + 1, ".0f"),
            number(cycles.time_s[row], ".2f"),
            significant(cycles.amplitude_rad[row] * scale.factor, 4, keeps_zeros=True),
            measured(Quantity(cycles.period_s[row], cycles.period_uncertainty_s[row])),
        )
        for row in range(shown)
    )
    meaning = say(
        "Each row is one full swing: the time of its middle, its peak on either side of rest, and its period."
    )
    table = Table((say("Cycle"), say("Time (s)"), scale.amplitude_label, say("Period (s)")), rows)
    cut = say("These are the first {shown} of {count} cycles. Their CSV has all.", shown=shown, count=len(counts))
    return Hint(meaning), cut if shown < len(counts) else "", table


def quality_blocks(run: FittedRun) -> tuple[Block, ...]:
    decay, fitted = Decay.of(run.swing.cycles), run.quality_factor
    counted, decrement = (decay.counted_q, decay.decrement) if decay else (None, None)
    meaning = say(
        "Q says how slowly a swing dies down: after Q swings, 4 % of its amplitude is left. "
        "The logarithmic decrement δ is the natural logarithm of one peak over the next."
    )
    rows = [(say("Q by fitting"), "ω₀/2γ", measured(fitted))] if fitted else []
    if counted:
        facts = {"divisor": counted.divisor, "swings": counted.swings.value, "percent": 100 * counted.share}
        working = say("{divisor} × {swings:.0f} swings to fall to {percent:.1f} %", **facts)
        rows.append((say("Q by counting"), working, measured(counted.quality_factor)))
    if decay and decrement:
        first, last = (significant(peak * Scale.of(run).factor, 4) for peak in decay.peaks[[0, -1]].tolist())
        from_decrement = Quantity(1, decrement.relative_uncertainty).scaled(math.pi / decrement.value)
        working = f"ln({first} / {last}) / {decay.count[-1]:.0f}"
        rows.append((say("Logarithmic decrement, δ"), working, measured(decrement)))
        rows.append((say("Q from the decrement"), "π/δ", measured(from_decrement)))
    if decay and (halving := decay.swings_until(0.5)):
        rows.append((say("Swings to half the amplitude"), say("counted"), measured(halving)))
    table = (Table((say("Quantity"), say("Working"), say("Value")), tuple(rows)),) if rows else ()
    return Hint(meaning), *table, _about_counting(run, counted is not None)


def _about_counting(run: FittedRun, is_counted: bool) -> str:
    if not is_counted:
        return say("The amplitude falls too little, or too fast, to count Q. Record many swings, until it has halved.")
    if run.swing.friction.verdict not in ("viscous", "unknown"):
        return say("This decay is not exponential, so Q changes with the amplitude and these values need not agree.")
    advice = say("Quote Q by fitting, which uses every point. In a wide swing the others come out a little lower.")
    return advice if run.quality_factor else ""
