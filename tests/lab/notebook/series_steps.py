"""What a student does to a series, and what they then see."""

import math

from tests.lab.device import Device

G_M_S2 = 9.79
LENGTHS_CM = (25, 50, 75, 100)


def period_s(length_cm):
    return math.tau * math.sqrt(length_cm / 100 / G_M_S2)


def new_notebook():
    return Device().open_tab().notebook


def fill(notebook, prefix, typed):
    for name, text in typed.items():
        notebook.type(f"{prefix}-{name}", str(text))
    return notebook


def add_row(notebook, cells=None, **typed):
    """Also saves the row that is being corrected."""
    for key, text in (cells or {}).items():
        notebook.type("cell", str(text), row=key)
    return fill(notebook, "timing", {name.replace("_", "-"): text for name, text in typed.items()}).press("timing-add")


def add_column(notebook, **typed):
    return fill(notebook, "column", typed).press("column-add")


def set_graph(notebook, **typed):
    return fill(notebook, "graph", typed)


def with_lengths(notebook):
    for length_cm in LENGTHS_CM:
        time_s = 10 * period_s(length_cm)
        add_row(notebook, length=length_cm, times=f"{time_s - 0.05:.4f} {time_s + 0.05:.4f}".replace(".", ","))
    return notebook


def imported(notebook, text, name="lab.csv"):
    return notebook.pick("import", name, text if isinstance(text, bytes) else text.encode()).press("import-accept")


def row_ids(notebook):
    return list(notebook["series-rows"].views)


def cells_of(notebook, key):
    return [row["row-cells"].views[key]["row-cell"] for row in notebook["series-rows"].views.values()]


def texts_of(notebook, key):
    return [" ".join(cell.text.split()) for cell in cells_of(notebook, key)]


def headings(notebook):
    return notebook.column("series-headings", "series-heading")


def points(notebook, plot="series-plot"):
    return next(curve for curve in notebook[plot].curves if curve.style == "points")


def parameters(notebook):
    """By name: the value, its uncertainty, its unit, and whether it differs from zero."""
    found = {}
    for *_, label, text, differs in notebook["series-parameters"].rows:
        value, _, uncertainty, *unit = text.replace("−", "-").split()
        found[label.split()[-1]] = float(value), float(uncertainty), "".join(unit), differs == "Yes"
    return found
