"""A series as a table: what was measured, the student's own columns, and those computed from others."""

import math
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pendweb.analysis.fitting.dimensions import DEGREES, in_radians, unit_of
from pendweb.analysis.fitting.formula import as_name, evaluate, names_in, parse, written
from pendweb.analysis.series import FOUR_PI_SQUARED
from pendweb.analysis.stopwatch import Timing
from pendweb.experiments.series.rows import FIRST_SERIES, Row, Series, series_name, series_of
from pendweb.formats.notebook import Entry, new_id
from pendweb.formats.notebook.series import Angles, Cell, OwnColumn
from pendweb.records import Caution, Floats, Mask, Quantity, Refusal
from pendweb.words.answers import is_shown
from pendweb.words.language import number, phrase, say
from pendweb.words.numbers import measured_briefly

# pendweb's own columns have keys that begin with this, and the student's never do.
BUILT_IN = "@"
LENGTH, MASS, AMPLITUDE, PERIOD, SMALL_ANGLE = "@length", "@mass", "@amplitude", "@period", "@small-angle-period"
SQUARE, LOG_LENGTH, LOG_PERIOD, QUALITY = "@square", "@log-length", "@log-period", "@quality"
SWINGS, TIMES, MEAN_TIME = "@swings", "@times", "@time"
GROUP = "group"
MOST_OWN_COLUMNS = 40
# Nearer to zero than this many standard deviations, a value may be zero.
CLEAR_DEVIATIONS = 2
ANGLE_UNITS = {DEGREES: math.pi / 180, "deg": math.pi / 180, "rad": 1}


@dataclass(frozen=True, eq=False)
class Column:
    """NaN is an empty cell. `errors` holds what one standard deviation of each independent source does."""

    key: str
    name: str
    symbol: str
    unit: str
    values: Floats
    errors: Mapping[str, Floats] = field(default_factory=dict)
    texts: tuple[str, ...] | None = None  # of a column of words
    refusal: Refusal | None = None  # why a computed column is empty

    @cached_property
    def uncertainties(self) -> Floats:
        total = np.zeros_like(self.values)
        for error in self.errors.values():
            total = np.hypot(total, np.nan_to_num(error, posinf=0, neginf=0))
        return total

    @property
    def is_empty(self) -> bool:
        return not (any(self.texts) if self.texts is not None else np.isfinite(self.values).any())

    @property
    def heading(self) -> str:
        """In full, as for an axis."""
        is_named = self.key.startswith(BUILT_IN) and self.symbol not in ("", self.name)
        return self._with_unit(f"{self.name}, {self.symbol}" if is_named else self.name)

    @property
    def short_heading(self) -> str:
        return self._with_unit(self.symbol if self.key.startswith(BUILT_IN) and self.symbol else self.name)

    def text(self, row: int, *, with_uncertainty: bool = True) -> str:
        if self.texts is not None:
            return self.texts[row]
        value, uncertainty = float(self.values[row]), float(self.uncertainties[row])
        if math.isnan(value):
            return ""
        return measured_briefly(Quantity(value, uncertainty)) if uncertainty and with_uncertainty else number(value)

    def in_unit(self, angles: Angles) -> "Column":
        if self.unit not in ANGLE_UNITS or not angles:
            return self
        factor = ANGLE_UNITS[self.unit] / ANGLE_UNITS[angles]
        errors = {source: error * factor for source, error in self.errors.items()}
        return replace(self, unit=DEGREES if angles == "deg" else angles, values=self.values * factor, errors=errors)

    def _with_unit(self, name: str) -> str:
        return f"{name} ({self.unit})" if self.unit else name


@dataclass(frozen=True)
class Measurand:
    """One of pendweb's columns. It is read from each row in SI units, or computed from the symbols above it."""

    name: str
    symbol: str
    unit: str
    source: Callable[[Row], Quantity | float | None] | str


def _start_amplitude(row: Row) -> Quantity | None:
    return row.summary.start_amplitude_rad if row.summary else None


def _amplitude(row: Row) -> Quantity | float | None:
    """Of a run, the one that belongs to its mean period, with the sign of the side where it began."""
    size_rad, start = row.point.amplitude_rad, _start_amplitude(row)
    if size_rad is None or not (start and start.value):
        return size_rad
    return start.scaled(size_rad / abs(start.value))


def _period(row: Row) -> Quantity:
    """Trials that disagree are no better known than their own scatter says."""
    period_s = row.point.period_s
    if not (row.timing and row.timing.trials_disagree):
        return period_s
    return Quantity(period_s.value, _of_repeats(row.timing.times_s).uncertainty / row.timing.swings)


def _small_angle_period(row: Row) -> Quantity:
    point = row.point
    ratio = point.small_angle_period_s.value / point.period_s.value
    return _period(row).scaled(ratio) if row.timing else point.small_angle_period_s


def _damping(row: Row) -> Quantity | None:
    return row.summary.damping_per_s if row.summary else None


def _decay_time(row: Row) -> Quantity | None:
    damping = _damping(row)
    is_clear = damping and damping.value > max(CLEAR_DEVIATIONS * damping.uncertainty, 1e-12)
    return Quantity(1 / damping.value, -damping.uncertainty / damping.value**2) if damping and is_clear else None


def _g(row: Row) -> Quantity | None:
    length_m, period_s = row.point.length_m, _small_angle_period(row)
    if row.summary or length_m is None:
        return row.summary.g_m_s2 if row.summary else None
    g_m_s2 = FOUR_PI_SQUARED * length_m.value / period_s.value**2
    return Quantity(g_m_s2, g_m_s2 * math.hypot(length_m.relative_uncertainty, 2 * period_s.relative_uncertainty))


MEASURANDS = {
    LENGTH: Measurand(phrase("Length"), "L", "m", lambda row: row.point.length_m),
    MASS: Measurand(phrase("Mass"), "m", "kg", lambda row: row.point.mass_kg),
    AMPLITUDE: Measurand(phrase("Amplitude"), "A", "rad", _amplitude),
    SWINGS: Measurand(phrase("Swings"), "N", "", lambda row: row.timing.swings if row.timing else None),
    MEAN_TIME: Measurand(
        phrase("Mean time"), "t", "s", lambda row: _period(row).scaled(row.timing.swings) if row.timing else None
    ),
    PERIOD: Measurand(phrase("Period"), "T", "s", _period),
    SMALL_ANGLE: Measurand(phrase("Small-angle period"), "T₀", "s", _small_angle_period),
    "@start-amplitude": Measurand(
        phrase("Amplitude at the start"), "A₀", "rad", _start_amplitude
    ),
    "@damping": Measurand(phrase("Damping"), "γ", "1/s", _damping),
    "@decay-time": Measurand(phrase("Decay time"), "τ", "s", _decay_time),
    QUALITY: Measurand(phrase("Quality factor"), "Q", "", "π τ/T₀"),
    "@counted-quality": Measurand(
        phrase("Q by counting"), "Qc", "", lambda row: row.summary.counted_quality_factor if row.summary else None
    ),
    "@decrement": Measurand(phrase("Logarithmic decrement"), "δ", "", "T/τ"),
    "@g": Measurand(phrase("Gravity"), "g", "m/s²", _g),
    SQUARE: Measurand("", "T₀²", "s²", "T₀²"),
    LOG_LENGTH: Measurand("", "log₁₀(L / m)", "", "log10(L)"),
    LOG_PERIOD: Measurand("", "log₁₀(T₀ / s)", "", "log10(T₀)"),
}  # fmt: skip
# These stand or fall with another column, so that their errors add, or cancel, and do not go by squares.
SHARED_SOURCES = {MEAN_TIME: PERIOD, SMALL_ANGLE: PERIOD, "@decay-time": "@damping", "@start-amplitude": AMPLITUDE}
SPELT_OUT = {"γ": "gamma", "τ": "tau", "δ": "delta", "A": "theta"}


@dataclass(frozen=True, eq=False)
class SeriesTable:
    """`table_of` makes one. Each entry is a row of every column."""

    series: Series
    entries: tuple[Entry, ...]
    definition: Entry
    angles: Angles = ""

    @cached_property
    def used(self) -> Mask:
        return np.array([not entry.left_out for entry in self.entries], dtype=np.bool_)

    @cached_property
    def rows(self) -> tuple[Row | None, ...]:
        """For each entry, its row among the periods, if it has a period."""
        by_id = {row.id: row for row in self.series.rows}
        return tuple(by_id.get(entry.id) for entry in self.entries)

    @cached_property
    def own_columns(self) -> tuple[OwnColumn, ...]:
        """Those defined, then any that rows brought along from another series or device."""
        own = {column.key: column for column in self.definition.columns}
        for entry in self.entries:
            for key, cell in entry.cells.items():
                if key not in own and not key.startswith(BUILT_IN):
                    own[key] = OwnColumn(key, say("Group") if key == GROUP else key, is_text=bool(cell.text))
        return tuple(own.values())[:MOST_OWN_COLUMNS]

    @cached_property
    def columns(self) -> dict[str, Column]:
        """pendweb's that hold something, and all of the student's."""
        columns = self._built_in()
        own = [column for column in self.own_columns if not column.key.startswith(BUILT_IN)]
        columns |= {column.key: self._typed(column) for column in own if not column.formula}
        for column in (column for column in own if column.formula):
            columns[column.key] = computed(column, columns.values(), len(self.entries))
        return columns

    @property
    def cautions(self) -> tuple[Caution, ...]:
        simulated = [entry.simulated for entry in self.entries if not entry.left_out]
        if not any(simulated):
            return ()
        return (Caution("series-simulated") if all(simulated) else Caution("series-partly-simulated"),)

    def in_unit(self, angles: Angles) -> "SeriesTable":
        return self if angles == self.angles else replace(self, angles=angles)

    def shown(self, plotted: Iterable[str] = ()) -> list[Column]:
        """What was varied and timed, what is plotted, and the student's own. Words come first."""
        wanted = {LENGTH, MASS, AMPLITUDE, SWINGS, TIMES, PERIOD, *plotted, *(own.key for own in self.own_columns)}
        if any(entry.timing and len(entry.timing.times_s) > 1 for entry in self.entries):
            wanted.add(MEAN_TIME)
        if not self._is_corrected and SMALL_ANGLE not in (own.key for own in self.own_columns):
            wanted.discard(SMALL_ANGLE)
        columns = [column for column in self.columns.values() if column.key in wanted]
        return sorted(columns, key=lambda column: column.texts is None or column.key == TIMES)

    @cached_property
    def _is_corrected(self) -> bool:
        return any(row.point.is_corrected for row in self.series.rows)

    def _built_in(self) -> dict[str, Column]:
        columns: dict[str, Column] = {}
        for key, measurand in MEASURANDS.items() if self.series.rows else ():
            symbol = measurand.symbol if self._is_corrected or measurand.name else measurand.symbol.replace("T₀", "T")
            if isinstance(measurand.source, str):
                column = computed(OwnColumn(key, formula=measurand.source), columns.values(), len(self.entries))
            else:
                column = self._measured(key, measurand.source)
            name = say(measurand.name) if measurand.name else symbol
            columns[key] = replace(column, name=name, symbol=symbol, unit=measurand.unit).in_unit(self.angles or "deg")
            if key == SWINGS:
                texts = _with_like_decimals([entry.timing.times_s if entry.timing else () for entry in self.entries])
                columns[TIMES] = Column(TIMES, say("Times"), "", "s", column.values * np.nan, texts=texts)
        return {key: column for key, column in columns.items() if is_shown(key) and not column.is_empty}

    def _measured(self, key: str, read: Callable[[Row], Quantity | float | None]) -> Column:
        """A cell under the same key gives the value or the uncertainty that the student knows better."""
        values, errors = [math.nan] * len(self.rows), [0.0] * len(self.rows)
        for at, row in enumerate(self.rows):
            if row and (found := read(row)) is not None:
                values[at], errors[at] = (found.value, found.uncertainty) if isinstance(found, Quantity) else (found, 0)
        for at, cell in ((at, entry.cells[key]) for at, entry in enumerate(self.entries) if key in entry.cells):
            values[at] = statistics.fmean(cell.values) if cell.values else values[at]
            errors[at] = cell.uncertainty or errors[at]
        return Column(
            key, "", "", "", np.array(values), {SHARED_SOURCES.get(key, key): np.array(errors, dtype=np.float64)}
        )

    def _typed(self, own: OwnColumn) -> Column:
        """Repeats give their mean and its standard error, but never less than the column's uncertainty."""
        empty = Cell()
        cells = [entry.cells.get(own.key, empty) for entry in self.entries]
        means = [_of_repeats(cell.values) for cell in cells]
        errors = [
            max(mean.uncertainty, own.uncertainty or 0) if cell.uncertainty is None else cell.uncertainty
            for cell, mean in zip(cells, means, strict=True)
        ]
        values = np.array([mean.value for mean in means], dtype=np.float64)
        texts = tuple(cell.text or " ".join(map(number, cell.values)) for cell in cells) if own.is_text else None
        sources = {own.key: np.array(errors, dtype=np.float64)}
        return Column(own.key, own.name, as_name(own.name), own.unit, values, sources, texts).in_unit(self.angles)


def by_symbol(columns: Iterable[Column]) -> dict[str, Column]:
    """What a formula can name. Of two with one symbol the later counts, which is the student's own."""
    named = {}
    for column in (it for it in columns if it.texts is None and it.symbol.replace("₀", "0").isidentifier()):
        named[as_name(column.symbol)] = column
        if column.key.startswith(BUILT_IN) and column.symbol in SPELT_OUT:
            named[SPELT_OUT[column.symbol]] = column
    return named


@np.errstate(all="ignore")
def computed(own: OwnColumn, others: Iterable[Column], row_count: int) -> Column:
    """With its uncertainty carried through to first order, source by source."""
    known = by_symbol(others)
    column = Column(
        own.key, own.name or own.formula, as_name(own.name) if own.name else "", own.unit, np.full(row_count, np.nan)
    )
    try:
        formula = parse(own.formula)
        if unknown := [name for name in names_in(formula) if name not in known]:
            raise Refusal("formula-unknown-column", wanted=unknown[0], known=", ".join(known) or "—")
    except Refusal as refusal:
        return replace(column, refusal=refusal)
    units = {name: other.unit for name, other in known.items()}
    values, slopes = evaluate(in_radians(formula, units), {name: other.values for name, other in known.items()}, known)
    errors: dict[str, Floats] = {}
    for name, slope in slopes.items():
        for source, error in known[name].errors.items():
            errors[source] = errors.get(source, 0) + np.where(error == 0, 0, slope * error)
    values = np.where(np.abs(values) < 1e150, values, np.nan) + np.zeros(row_count)
    name = own.name or written(formula, {name: other.symbol for name, other in known.items()})
    return replace(column, name=name, unit=own.unit or unit_of(formula, units), values=values, errors=errors)


def _with_like_decimals(rows: Sequence[Sequence[float]]) -> tuple[str, ...]:
    """A stopwatch that showed 12.75 also showed 12.60, and markers look for that."""
    times = np.array([time_s for row in rows for time_s in row])
    decimals = next((count for count in range(5) if np.allclose(times.round(count), times, rtol=1e-12)), 5)
    return tuple("\N{EN SPACE}".join([number(time_s, f".{decimals}f") for time_s in row]) for row in rows)


def _of_repeats(values: Sequence[float]) -> Quantity:
    if len(values) < 2:
        return Quantity(values[0] if values else math.nan, 0)
    mean = statistics.fmean(values)
    return Quantity(mean, math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1) / len(values)))


def table_of(name: str, entries: Iterable[Entry], title: str | None = None) -> SeriesTable:
    """The series of this name, from any entries: in order of length and mass, and then as they came."""
    own = [entry for entry in entries if not entry.deleted and series_name(entry.series) == name]
    definition = next((entry for entry in own if entry.defines_series), None) or new_definition(name)
    series = series_of(title or name or say(FIRST_SERIES), own)
    places = {row.id: (row.value_of("length") or 0, row.value_of("mass") or 0) for row in series.rows}
    rows = [entry for entry in own if entry.id in places or entry.is_typed_row]
    rows.sort(key=lambda entry: (places.get(entry.id, (0, 0)), entry.created_s))
    return SeriesTable(series, tuple(rows), definition, definition.graph.angles if definition.graph else "")


def new_definition(name: str) -> Entry:
    """Its id follows from the name, so that two devices' definitions of one series merge."""
    return Entry(f"series:{name}", 0, series=name, defines_series=True)


def new_row(
    series: str,
    now_s: float,
    timing: Timing | None = None,
    cells: Mapping[str, Cell] | None = None,
    *,
    group: str = "",
    simulated: bool = False,
    row_id: str = "",
) -> Entry:
    """For `Store.put`. It needs a timing, a cell or a group. A row with a known id replaces the one that has it."""
    cells = {**(cells or {}), **({GROUP: Cell(text=group)} if group else {})}
    return Entry(row_id or new_id(), now_s, series=series_name(series), timing=timing, cells=cells, simulated=simulated)
