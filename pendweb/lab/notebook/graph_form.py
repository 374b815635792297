"""Which graph a series shows: a preset, or the student's own axes and model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pendweb.analysis.fitting.regression import MODELS, model_of
from pendweb.experiments.series.graph import read_guesses
from pendweb.experiments.series.presets import PRESETS, fitted, preset_of, presets_for
from pendweb.experiments.series.table import ANGLE_UNITS
from pendweb.formats.notebook.series import Graph
from pendweb.lab.events import Edited, Handlers, Pressed, Toggled
from pendweb.lab.notebook.open_series import OpenSeries
from pendweb.lab.view import Button, Checkbox, Choice, Field, Part, Rows, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import say

# Each control edits the field of `Graph` that follows its prefix.
TYPED = (
    "graph-x",
    "graph-y",
    "graph-second_y",
    "graph-split",
    "graph-model",
    "graph-formula",
    "graph-guesses",
    "graph-angles",
)
TICKED = ("graph-log_x", "graph-log_y", "graph-worst_lines", "graph-widens")
OWN = "own"
MOST_KEPT_GRAPHS = 20


class GraphForm:
    def __init__(self, handlers: Handlers, series: OpenSeries) -> None:
        self._series, self._is_unfolded = series, False
        handlers.on(Edited, self._choose_preset, "series-against")
        handlers.on(Edited, self._edit, *TYPED)
        handlers.on(Toggled, lambda event: self._set(event.control, event.is_on), *TICKED)
        handlers.on(Toggled, self._unfold, "graph-form")
        handlers.on(Pressed, self._keep, "graph-keep")
        handlers.on(Pressed, self._use_kept, "kept-show", "kept-remove")

    def view(self) -> View:
        table, graph = self._series.table, self._series.result.graph
        numbers = tuple((key, it.heading) for key, it in table.columns.items() if it.texts is None)
        every, none = tuple((key, it.heading) for key, it in table.columns.items()), ("", "—")
        offered = {name: say(PRESETS[name].title) for name in presets_for(table)} | {OWN: say("My own graph")}
        kept = table.definition.kept_graphs
        titles = [it.title if (it := fitted(table, each)) else "—" for each in kept]
        view: dict[str, Part] = {
            "series-against": Choice(
                preset if (preset := preset_of(graph)) in offered else OWN, tuple(offered.items())
            ),
            "graph-form": Checkbox(self._is_unfolded),
            "graph-x": Choice(graph.x, numbers),
            "graph-y": Choice(graph.y, numbers),
            "graph-second_y": Choice(graph.second_y, (none, *numbers)),
            "graph-split": Choice(graph.split, (none, *every)),
            "graph-model": Choice(graph.model),
            **{name: Checkbox(getattr(graph, name.removeprefix("graph-"))) for name in TICKED},
            "graph-keep": Button(enabled=graph not in kept and len(kept) < MOST_KEPT_GRAPHS),
            "kept-graphs": Rows({str(at): {"kept-title": Text(title)} for at, title in enumerate(titles)}),
        }
        if any(column.unit in ANGLE_UNITS for column in table.columns.values()):
            view["graph-angles"] = Choice(graph.angles)
        if graph.model != "line":
            del view["graph-worst_lines"]
        if graph.model == "formula":
            view["graph-formula"] = Field(graph.formula, _trouble(model_of, graph.formula))
            view["graph-guesses"] = Field(graph.guesses, _trouble(read_guesses, graph.guesses))
        return view

    def _unfold(self, event: Toggled) -> None:
        self._is_unfolded = event.is_on

    def _choose_preset(self, event: Edited) -> None:
        """A graph of the student's own is work, so replacing it can be undone."""
        if event.text in PRESETS:
            preset = PRESETS[event.text].graph
            self._show(replace(preset, angles=preset.angles or self._series.table.angles))
        else:
            self._is_unfolded = True

    def _show(self, graph: Graph) -> None:
        series = self._series
        definition = replace(series.definition, graph=graph)
        if preset_of(series.result.graph) or series.result.graph in definition.kept_graphs:
            series.store.put(definition)
        else:
            series.change(say("Your own graph was replaced."), [definition])

    def _edit(self, event: Edited) -> None:
        graph = self._series.result.graph
        if event.control == "graph-model" and event.text == "formula" and not graph.formula:
            self._set(
                event.control,
                event.text,
                formula=typed if "x" in (typed := MODELS.get(graph.model, "")) else MODELS["line"],
            )
        elif event.control in ("graph-x", "graph-y") and preset_of(graph):
            self._set(event.control, event.text, model="line", formula="")  # a preset's law is not these columns'
        elif event.control != "graph-angles" or event.text in ("", "deg", "rad"):
            self._set(event.control, event.text)

    def _set(self, control: str, value: str | bool, **others: str) -> None:
        changes: dict[str, Any] = {control.removeprefix("graph-"): value, **others}
        series = self._series
        series.store.put(replace(series.definition, graph=replace(series.result.graph, **changes)))

    def _keep(self, _: Pressed) -> None:
        series = self._series
        kept = tuple(dict.fromkeys((*series.definition.kept_graphs, series.result.graph)))
        series.store.put(replace(series.definition, kept_graphs=kept))

    def _use_kept(self, event: Pressed) -> None:
        definition = self._series.definition
        kept = {str(at): graph for at, graph in enumerate(definition.kept_graphs)}
        if (graph := kept.pop(event.row, None)) and event.control == "kept-show":
            self._show(graph)
        elif graph:
            self._series.change(
                say("The graph is no longer kept."), [replace(definition, kept_graphs=(*kept.values(),))]
            )


def _trouble(read: Callable[[str], object], text: str) -> str:
    try:
        read(text)
    except Refusal as refusal:
        return explain(refusal)
    return ""
