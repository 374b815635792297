"""`pendweb.measure`, `double` and `coupled`: the commands of those names, for Python."""

from collections.abc import Callable, Sequence, Sized
from typing import TYPE_CHECKING, TypeVar, cast

from pendweb.api.files import ColumnName, FilePath, Outputs, Source, table_options
from pendweb.api.runs import Reading, double_plan, given_marks, measure_sources, simple_plan, with_given
from pendweb.experiments.run import Run
from pendweb.formats.figures import Point
from pendweb.records import Refusal
from pendweb.words import PendwebError, refusals_as_errors

if TYPE_CHECKING:
    from pendweb.experiments.coupled.result import CoupledMeasurement
    from pendweb.experiments.double.result import DoubleMeasurement
    from pendweb.experiments.simple.measurement import Measurement

Function = TypeVar("Function", bound=Callable[..., object])

SHARED_ARGUMENTS = """slowed : float, optional
        The file plays this many times slower than life. It is never applied unasked. Results are in real time.
    start_s, end_s : float, optional
        Measure only this part, on the file's own clock.
    rate_hz : float, optional
        Rows per second, for a table with no times.
    time_column : str or int, optional
        A table's column of times, by heading or by number from 1. This and the next six are needed only where a
        table cannot say, or is misread.
    time_unit : {"s", "ms", "us", "ns", "min"}, optional
        The unit of that column.
    column : str, int or a sequence of them, optional
        The columns that swing: angles, or the x and y of each marker in turn.
    unit : {"deg", "rad"}, optional
        Those columns are angles in this unit.
    sheet : str, optional
        A workbook's sheet, or a file in a zip.
    separator : {"comma", "semicolon", "tab", "space", "bar"}, optional
        What stands between cells.
    decimal : {"point", "comma"}, optional
        The table's decimal mark.
    csv : str or Path, optional
        A file to save the angles to.
    decimal_comma : bool, default False
        Whether that file has decimal commas and semicolons.
    report : str or Path, optional
        An HTML file to save the report to.

    Raises
    ------
    PendwebError
        When there is nothing to measure or an argument is impossible. Its message says what to change.
    OSError
        When a file cannot be opened."""


def _with_shared_arguments(function: Function) -> Function:
    function.__doc__ = (function.__doc__ or "").replace("...", SHARED_ARGUMENTS)
    return function


@_with_shared_arguments
@refusals_as_errors()
def measure(
    path: Source,
    length_m: float | None = None,
    *,
    kind: str = "pendulum",
    mass_kg: float | None = None,
    length_uncertainty_m: float | None = None,
    latitude_deg: float | None = None,
    setup: FilePath | None = None,
    point_px: Point | None = None,
    marks: Sequence[Sequence[float]] = (),
    pivot_px: Point | None = None,
    slowed: float | None = None,
    start_s: float | None = None,
    end_s: float | None = None,
    rate_hz: float | None = None,
    swings: float | None = None,
    time_column: ColumnName | None = None,
    time_unit: str | None = None,
    column: ColumnName | Sequence[ColumnName] | None = None,
    unit: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    csv: FilePath | None = None,
    decimal_comma: bool = False,
    report: FilePath | None = None,
    cycles: FilePath | None = None,
) -> "Measurement":
    """Measure the period, amplitude, damping and g of a simple pendulum, or k of a mass on a spring.

    The `Measurement` has the keys of ``pendweb measure --json`` as attributes, and arrays in `samples` and `cycles`.

    Parameters
    ----------
    path : str, Path or mapping
        A video, a table, or columns by their headings, such as ``{"t_s": t, "angle_deg": angle}`` or a DataFrame.
    length_m : float, optional
        From the pivot to the bob's centre. Without it there is no g.
    kind : {"pendulum", "spring"}, default "pendulum"
        A spring has no angle, length or g.
    mass_kg : float, optional
        Of the bob, or of a spring's load. Without it there is no spring constant.
    length_uncertainty_m : float, default 0.001
        One standard deviation.
    latitude_deg : float, optional
        To compare g with local gravity. South is negative.
    setup : str or Path, optional
        A TOML file that describes the apparatus. The arguments above win over it.
    point_px : (float, float), optional
        Where several things swing: a pixel on the right one's path, from the top left of the upright picture.
    marks : sequence of (time_s, x_px, y_px), optional
        The bob is at this pixel at this time on the file's clock. One mark starts the tracker there; more correct it.
    pivot_px : (float, float), optional
        Where the string hangs from, in the first frame that is read. It may lie outside the picture.
    cycles : str or Path, optional
        A CSV file to save the time, peak and period of each cycle to.
    swings : float, optional
        In a list of times, the swings from one to the next: 0.5 for a photogate at the bottom.
    ...
    """
    outputs = Outputs(csv, report, decimal_comma, cycles).check(path, setup)
    lengths = {"length_m": length_m, "length_uncertainty_m": length_uncertainty_m}
    plan = simple_plan(setup, latitude_deg, kind, **lengths, bob_mass_kg=mass_kg, slowed=slowed)
    table = table_options(separator, decimal, sheet, time_column, time_unit, rate_hz, column, unit, swings=swings)
    points_px = [] if point_px is None else [(point_px[0], point_px[1])]
    reading = Reading(start_s, end_s, points_px, table, marks=given_marks(plan.kind, marks, pivot_px))
    return cast("Measurement", measure_sources(plan, [path], reading, outputs)[0].measurement())


@_with_shared_arguments
@refusals_as_errors()
def double(
    path: Source | Sequence[Source],
    *,
    setup: FilePath | None = None,
    curve: Source | None = None,
    point_px: Sequence[Point] = (),
    marks: Sequence[Sequence[float]] = (),
    pivot_px: Point | None = None,
    slowed: float | None = None,
    start_s: float | None = None,
    end_s: float | None = None,
    rate_hz: float | None = None,
    time_column: ColumnName | None = None,
    time_unit: str | None = None,
    column: Sequence[ColumnName] | None = None,
    unit: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    csv: FilePath | None = None,
    decimal_comma: bool = False,
    report: FilePath | None = None,
) -> "DoubleMeasurement":
    """Fit a double pendulum, and find how long its model holds.

    The `DoubleMeasurement` has the keys of ``pendweb double --json`` as attributes, and the angles in `samples`.

    Parameters
    ----------
    path : str, Path, mapping, or a list of them
        A video, a table, or columns such as ``{"t_s": t, "angle1_deg": upper, "angle2_deg": lower}``.
        Several are trials of one pendulum.
    setup : str or Path, optional
        A TOML file with your own model of the two links.
    curve : str, Path or mapping, optional
        A table of times and both angles that you have computed. Its times count from the release.
    point_px : two of (float, float), optional
        If it is not found: the elbow and then the tip, in pixels of any one frame.
    marks : sequence of (time_s, x_px, y_px), optional
        Two for each time on the file's clock: the elbow, then the tip. They are followed from there, with no search.
    pivot_px : (float, float), optional
        Where the upper link hangs from, in the first frame that is read.
    ...
    """
    sources = list(path) if isinstance(path, list | tuple) else [cast(Source, path)]
    outputs = Outputs(csv, report, decimal_comma).check(*sources, setup, curve)
    table = table_options(separator, decimal, sheet, time_column, time_unit, rate_hz, column, unit)
    reading = Reading(start_s, end_s, _two_points(point_px), table, marks=given_marks("double", marks, pivot_px))
    if not sources:
        raise Refusal("pair-too-short")
    result, _ = measure_sources(double_plan(setup, slowed, curve), sources, reading, outputs)
    return cast("DoubleMeasurement", result.measurement())


@_with_shared_arguments
@refusals_as_errors()
def coupled(
    path: Source,
    *,
    point_px: Sequence[Point] = (),
    slowed: float | None = None,
    start_s: float | None = None,
    end_s: float | None = None,
    rate_hz: float | None = None,
    time_column: ColumnName | None = None,
    time_unit: str | None = None,
    column: Sequence[ColumnName] | None = None,
    unit: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    csv: FilePath | None = None,
    decimal_comma: bool = False,
    report: FilePath | None = None,
) -> "CoupledMeasurement":
    """Measure the modes, the beat and the coupling of two pendulums joined by a spring.

    The `CoupledMeasurement` has the keys of ``pendweb coupled --json`` as attributes, and the angles in `samples`.

    Parameters
    ----------
    path : str, Path or mapping
        A video, a table, or columns such as ``{"t_s": t, "angle1_deg": left, "angle2_deg": right}``.
    point_px : two of (float, float), optional
        If they are not found: a pixel on the path of each bob.
    ...
    """
    outputs = Outputs(csv, report, decimal_comma).check(path)
    table = table_options(separator, decimal, sheet, time_column, time_unit, rate_hz, column, unit)
    reading = Reading(start_s, end_s, _two_points(point_px), table)
    result, _ = measure_sources(with_given(Run("coupled"), slowed=slowed), [path], reading, outputs)
    return cast("CoupledMeasurement", result.measurement())


def _two_points(points_px: Sequence[Point]) -> list[Point]:
    places = [(point[0], point[1]) for point in points_px if isinstance(point, Sized) and len(point) == 2]
    if len(points_px) and (len(points_px) != 2 or len(set(places)) != 2):
        raise PendwebError("bad-setting", "point_px must be two different places, such as [(320, 200), (380, 310)].")
    return places
