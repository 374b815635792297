"""From a result straight on to the next length or mass, with the graph of those so far beside it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pendweb.experiments.experiment import Varied
from pendweb.formats.notebook import Entry
from pendweb.lab.downloads import report_download
from pendweb.lab.events import Effect, Handlers, Pressed
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.setup_form import SetupForm
from pendweb.lab.view import Button, Part, Sentences, Shown, Text, View
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import current_language, say

if TYPE_CHECKING:
    from pendweb.experiments.series.result import SeriesResult


class NextRun:
    def __init__(self, handlers: Handlers, acquisition: Acquisition, setup: SetupForm) -> None:
        self._acquisition, self._setup = acquisition, setup
        self._asked_at = ""  # the id of the run that was on show then
        self._drawn: tuple[object, View] = None, {}
        handlers.on(Pressed, self._download, "series-report")

    @property
    def is_offered(self) -> bool:
        """A sample, or a run from the notebook, need not belong to the series that new runs join."""
        acquisition = self._acquisition
        return bool(acquisition.experiment.varied and acquisition.result) and acquisition.origin == "user"

    def ask(self) -> None:
        if varied := self._acquisition.experiment.varied:
            self._asked_at = self._acquisition.run_id
            self._setup.ask_anew(varied.control)

    def view(self) -> View:
        acquisition, varied = self._acquisition, self._acquisition.experiment.varied
        if varied is None or acquisition.origin != "user" or acquisition.phase == "idle":
            return {}
        view, key = dict(self._graph_view(varied)), acquisition.experiment.fields[varied.control].key
        if self.is_offered:  # a run without its length would be missing from the graph
            view["next-run"] = Button(say(varied.button), enabled=acquisition.run.setup_value(key) is not None)
        return view

    def status(self, usual: Part) -> Part:
        """Once the next run is asked for, its length comes before whatever the source would say."""
        varied, is_asked = self._acquisition.experiment.varied, self._asked_at == self._acquisition.run_id != ""
        if not (varied and is_asked and self._setup.edits_next and isinstance(usual, Text)):
            return usual
        if usual.state == "aiming":
            return Text(say("{prompt} Then set it going, and press Start.", prompt=say(varied.prompt)), state="aiming")
        words = say("{prompt} Then open its file, or turn on the camera.", prompt=say(varied.prompt))
        return Text(words, state="idle") if usual.state == "done" else usual

    def _entries(self) -> list[Entry]:
        """Of the run's series, without other experiments' runs and those that have no result yet."""
        acquisition, entries = self._acquisition, self._acquisition.store.entries
        name, kind = entries[acquisition.run_id].series if acquisition.run_id in entries else "", acquisition.run.kind
        kept = (entry for entry in entries.values() if entry.series == name and not entry.deleted)
        return [entry for entry in kept if entry.run is None or (entry.run.kind == kind and entry.findings)]

    def _graph_view(self, varied: Varied) -> View:
        entries, key = self._entries(), self._acquisition.experiment.fields[varied.control].key
        values = {getattr(entry.run.setup, key) for entry in entries if entry.run and not entry.left_out} - {None}
        if len(values) < (1 if self._asked_at else 2):
            return {}
        if self._drawn[0] != (basis := (entries, current_language().code, answers_are_hidden())):
            self._drawn = basis, _graph_view(self._result(varied))
        return self._drawn[1]

    def _result(self, varied: Varied) -> "SeriesResult":
        from pendweb.experiments.series.presets import PRESETS  # a single run needs none of the series
        from pendweb.experiments.series.result import SeriesResult
        from pendweb.experiments.series.rows import series_name
        from pendweb.experiments.series.table import table_of

        entries = self._entries()
        return SeriesResult(table_of(series_name(entries[0].series), entries), PRESETS[varied.preset].graph)

    def _download(self, _: Pressed) -> Sequence[Effect]:
        if not ((varied := self._acquisition.experiment.varied) and self._entries()):
            return ()
        result = self._result(varied)
        return (report_download(result.series.name, result.report()),)


def _graph_view(result: "SeriesResult") -> View:
    if (plot := result.figure()) is None:
        return {}
    view: dict[str, Part] = {"series-card": Shown(), "series-graph": plot, "series-name": Text(result.series.name)}
    if result.series.varies(result.against or "length"):
        view |= {"series-verdict": Text(result.verdict), "series-cautions": Sentences(result.warnings)}
    return view
