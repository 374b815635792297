"""`pendweb.fit`: a named model or a typed formula, fitted to two columns of a table."""

import os
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pendweb.analysis.fitting.regression import MODELS, model_of
from pendweb.analysis.setup import check_range
from pendweb.api.files import (
    ColumnName,
    FilePath,
    Outputs,
    Source,
    name_of,
    read_limited,
    sheet_of_columns,
    table_options,
)
from pendweb.experiments.series.fit_result import FitMeasurement, FitResult
from pendweb.experiments.series.graph import FittedGraph
from pendweb.experiments.series.importing import name_and_unit
from pendweb.experiments.series.table import Column
from pendweb.formats.notebook.series import LARGEST_VALUE, Graph
from pendweb.formats.tables import Sheet, TableOptions, read_sheet
from pendweb.formats.tables.sheet import about_unreadable_cells, naming
from pendweb.records import Caution, Refusal
from pendweb.words import refusals_as_errors

# A column of values, and the one of their uncertainties.
Variable = tuple[ColumnName, ColumnName | None]


@refusals_as_errors()
def fit(
    path: Source,
    *,
    x: ColumnName,
    y: ColumnName,
    model: str,
    x_uncertainty: ColumnName | None = None,
    y_uncertainty: ColumnName | None = None,
    guess: Mapping[str, float] | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    csv: FilePath | None = None,
    decimal_comma: bool = False,
    report: FilePath | None = None,
) -> FitMeasurement:
    """Fit a curve to one column against another, with errors in both.

    The `FitMeasurement` has the keys of ``pendweb fit --json`` as attributes.

    Parameters
    ----------
    path : str, Path or mapping
        A table, or columns such as ``{"L (m)": lengths, "T (s)": periods}``.
    x, y : str or int
        The columns, by heading or by number from 1.
    model : str
        "proportional", "line", "quadratic", "power", "exponential" or "constant", or a formula in x such as
        ``"k*(L0+x)^n"``. It is parsed, never run as code.
    x_uncertainty, y_uncertainty : str or int, optional
        Columns of standard deviations. With neither, the parameters' uncertainties come from the scatter.
    guess : mapping, optional
        Starting values for some or all of the parameters, by name.
    sheet : str, optional
        A workbook's sheet, or a file in a zip.
    separator : {"comma", "semicolon", "tab", "space", "bar"}, optional
        What stands between cells.
    decimal : {"point", "comma"}, optional
        The table's decimal mark.
    csv : str or Path, optional
        A file to save the points to, with the fitted values and the residuals.
    decimal_comma : bool, default False
        Whether that file has decimal commas and semicolons.
    report : str or Path, optional
        An HTML file to save the report to.

    Raises
    ------
    PendwebError
        When the formula cannot be read, or the fit does not converge. Its message says what to change.
    OSError
        When a file cannot be opened.
    """
    outputs, options = Outputs(csv, report, decimal_comma).check(path), table_options(separator, decimal, sheet)
    result = fit_columns(path, options, (x, x_uncertainty), (y, y_uncertainty), model, guess or {})
    outputs.save(result)
    return result.measurement()


def fit_columns(
    source: Source, options: TableOptions, x: Variable, y: Variable, model: str, guesses: Mapping[str, float]
) -> FitResult:
    model_of(model)  # before a long file is read
    for parameter, value in guesses.items():
        check_range(parameter, value, -LARGEST_VALUE, LARGEST_VALUE)
    name, is_file = name_of(source), isinstance(source, str | os.PathLike)
    sheet = read_sheet(name, read_limited(source), options) if is_file else sheet_of_columns(source)  # type: ignore[arg-type]
    with naming(name):
        across, upward = _column(sheet, "x", *x), _column(sheet, "y", *y)
    named = model.strip().lower()
    graph = Graph("x", "y", named) if named in MODELS else Graph("x", "y", "formula", model)
    graph = replace(graph, worst_lines=True)
    fitted = FittedGraph(graph, across, (upward,), np.ones(sheet.row_count, np.bool_), guesses=guesses)
    if not fitted.traces:
        raise Refusal("fit-no-rows", name=name)
    (trace,) = fitted.traces
    if trace.fit is None:
        raise trace.refusal or Refusal("fit-not-converged")
    cautions = sheet.cautions + about_unreadable_cells(
        [sheet.column(str(each)) for each in (*x, *y) if each is not None]
    )
    if skipped := sheet.row_count - len(trace.points.x):
        cautions += (Caution("fit-rows-skipped", {"count": skipped}),)
    return FitResult(name, fitted, trace.fit, cautions)


def _column(sheet: Sheet, key: str, wanted: ColumnName, wanted_errors: ColumnName | None) -> Column:
    column, errors = sheet.column(str(wanted)), {}
    if wanted_errors is not None:
        stated = sheet.column(str(wanted_errors))
        if np.any(stated.values < 0):
            raise Refusal("fit-negative-uncertainty", column=stated.label)
        errors[key] = stated.values * (
            stated.unit.si_per_unit / column.unit.si_per_unit if stated.unit and column.unit else 1
        )
    name, unit = name_and_unit(column.label, column.heading.name, column.unit.symbol if column.unit else "")
    return Column(key, name if column.heading.text else key, key, unit, column.values, errors)
