"""What is shown of the run, for every kind of experiment, and what the user can do with it."""

from collections.abc import Sequence
from dataclasses import replace

from pendweb.analysis.swing import smoothed
from pendweb.experiments.kinds import KINDS, as_kind
from pendweb.experiments.result import Hint, Overview, Result, Topic
from pendweb.formats.figures import Plot, Readout, Span, Table
from pendweb.formats.notebook import OwnCurve, new_id
from pendweb.formats.report import Block
from pendweb.formats.tables import TableOptions, read_sheet
from pendweb.formats.tables.sheet import naming
from pendweb.lab.downloads import CsvStyle, file_stem
from pendweb.lab.events import Edited, Effect, FilePicked, Handlers, Navigate, Pressed, Send, SpanChosen, Toggled
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.view import Button, Checkbox, Choice, Part, Progress, Rows, Sentences, Shown, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.answers import only_shown
from pendweb.words.language import headline_text, number, say


class ResultView:
    """A plot is the same object for as long as its fit is, so that it is not sent to the page again."""

    def __init__(self, handlers: Handlers, acquisition: Acquisition, csv_style: CsvStyle) -> None:
        self._acquisition, self._csv_style = acquisition, csv_style
        self._smooth = self._all_digits = False
        self._is_unfolded: dict[str, bool] = {}
        self._plots: tuple[object, View] = None, {}
        self._topics: dict[str, tuple[object, Rows]] = {}
        self._is_trying_a_stretch = self._is_stretch_refused = False
        self._run_id = ""
        self._own_curve_refusal: Refusal | None = None
        handlers.on(Toggled, self._set_smooth, "smooth")
        handlers.on(Pressed, self._switch_digits, "all-digits")
        handlers.on(Toggled, self._unfold, "topic")
        handlers.on(SpanChosen, self._choose_span, "angle-plot")
        handlers.on(Pressed, lambda _: self._choose_stretch(span_s=None), "whole-run")
        handlers.on(Edited, self._choose_swing, "free-swing")
        handlers.on(Pressed, self._use_slow_motion, "use-slow-motion")
        handlers.on(Pressed, self._use_likelier_kind, "use-likelier-kind")
        handlers.on(Edited, lambda event: csv_style.choose(event.text), "csv-style")
        handlers.on(Pressed, self._download, "download")
        handlers.on(Pressed, self._download_cycles, "download-cycles")
        handlers.on(FilePicked, self._take_own_curve, "own-curve")
        handlers.on(Pressed, lambda _: self._set_own_curve(None), "own-curve-remove")
        handlers.on(Pressed, self._simulate, "simulate-this")

    def reword(self) -> None:
        self._plots, self._topics = (None, {}), {}

    def follow(self) -> bool:
        """A stretch that gives no result does not take the last one's place. Says whether one was undone."""
        acquisition = self._acquisition
        if self._run_id != acquisition.run_id:
            self._run_id, self._is_trying_a_stretch, self._is_stretch_refused = acquisition.run_id, False, False
            self._own_curve_refusal = None
            self.reword()
        if self._is_trying_a_stretch and acquisition.phase != "fitting":
            self._is_trying_a_stretch, self._is_stretch_refused = False, acquisition.phase == "failed"
            if self._is_stretch_refused:
                acquisition.undo()
                return True
        return False

    def growing_plot(self) -> View:
        acquisition = self._acquisition
        plot = acquisition.recorder.growing_plot(acquisition.run) if acquisition.recorder else None
        return {"angle-plot": self._smoothed(plot)} if plot else {}

    def view(self) -> View:
        acquisition, run, result = self._acquisition, self._acquisition.run, self._acquisition.result
        if result:
            shown = result.overview()
            has_more = any(
                headline_text(it) != headline_text(it, all_digits=True) for it in shown.headline + shown.readouts
            )
            digits = {"all-digits": Button(pressed=self._all_digits)} if has_more else {}
            return {**self._overview_view(shown, result.fit), **self._result_view(result), **digits}
        if acquisition.is_recording:
            overview = acquisition.recorder.overview(run) if acquisition.recorder else None
            return self._overview_view(
                overview or acquisition.experiment.overview(replace(run, recording=())), overview
            )
        view = dict(self._overview_view(acquisition.experiment.overview(run), (run.recording, run.slowed)))
        return view | dict(self._recording_view()) if run.recording else view

    def _overview_view(self, overview: Overview, basis: object) -> View:
        if self._plots[0] != (basis, self._smooth) or basis is None:
            plots = {"angle-plot": overview.plot and self._smoothed(overview.plot), "cycle-plot": overview.cycle_plot}
            self._plots = (basis, self._smooth), {name: plot for name, plot in plots.items() if plot}
        view: dict[str, Part] = {
            "headline": self._readouts(overview.headline),
            "readouts": self._readouts(overview.readouts),
        }
        view |= {"remark": Text(overview.remark)} if overview.remark else {}
        if overview.plot:
            view["angle-card"] = Shown()
            view |= {"smooth": Checkbox(self._smooth)} if len(overview.plot.curves) == 1 else {}
        if overview.notes:
            view |= {"swing-row": Shown(), "swing-notes": Sentences(overview.notes)}
        return view | dict(self._plots[1]) | ({"cycle-card": Shown()} if overview.cycle_plot else {})

    def _recording_view(self) -> View:
        acquisition, run = self._acquisition, self._acquisition.run
        view: dict[str, Part] = {"drag-hint": Shown()} if len(run.trials) == 1 else {}
        if job := acquisition.results.job(acquisition.run_id):
            view["fit-progress"] = Progress(job.share and round(job.share, 2))
        if acquisition.result or acquisition.experiment.csv_table(run):
            view["download"] = Button(enabled=job is None)
        if run.span_s:
            view["whole-run"] = Button()
        return view

    def _result_view(self, result: Result) -> View:
        view: dict[str, Part] = {**self._recording_view(), "run-details": Shown(), "csv-style": self._csv_style.view()}
        view["topics"] = Rows({topic.name: self._topic_view(topic, result) for topic in only_shown(result.topics())})
        if result.warnings:
            view["warnings"] = Sentences(result.warnings)
        if factor := _tagged_slow_motion(result):
            view["use-slow-motion"] = Button(
                say("Measure it as {factor} times slower than life", factor=number(factor))
            )
        if result.likelier_kind:
            label = say("Measure it as: {kind}", kind=say(KINDS[result.likelier_kind]))
            view["use-likelier-kind"] = Button(label, enabled=self._acquisition.phase == "done")
        if self._is_stretch_refused:
            words = say("That stretch gives no result, so the last one stays. Drag across two or more free swings.")
            view["stretch-refusal"] = Text(words, state="warning")
        labels, chosen = result.choices
        if len(labels) > 1:
            view["free-swing"] = Choice(str(chosen), tuple((str(index), label) for index, label in enumerate(labels)))
        if result.for_the_simulator():
            view["simulate-this"] = Button()
        return view | dict(self._files_view(result))

    def _files_view(self, result: Result) -> View:
        view: dict[str, Part] = {"download-cycles": Button()} if result.cycles_table() else {}
        if self._acquisition.experiment.takes_own_curve:
            view["own-curve-offer"] = Shown()
        if result.run.own_curve:
            view["own-curve-remove"] = Button()
        if self._own_curve_refusal:
            view["own-curve-refusal"] = Text(explain(self._own_curve_refusal), state="warning")
        return view

    def _topic_view(self, topic: Topic, result: Result) -> View:
        is_unfolded = self._is_unfolded.get(topic.name, topic.is_unfolded)
        view: dict[str, Part] = {"topic": Checkbox(is_unfolded), "topic-title": Text(topic.title)}
        if is_unfolded:
            basis = result.fit, (result.run.setup, result.run.own_curve) if topic.uses_setup else None
            if self._topics.get(topic.name, (None,))[0] != basis:
                blocks = enumerate(filter(None, topic.blocks()))
                self._topics[topic.name] = basis, Rows({str(index): _block_view(block) for index, block in blocks})
            view["blocks"] = self._topics[topic.name][1]
        return view

    def _smoothed(self, plot: Plot) -> Plot:
        if not self._smooth or len(plot.curves) > 1:
            return plot
        return replace(plot, curves=tuple(replace(curve, y=smoothed(curve.x, curve.y)) for curve in plot.curves))

    def _readouts(self, readouts: Sequence[Readout]) -> Rows:
        texts = {
            each: Text(headline_text(each, all_digits=self._all_digits), each.value) for each in only_shown(readouts)
        }
        return Rows({it.name: {"readout-label": Text(say(it.label)), "readout": text} for it, text in texts.items()})

    def _switch_digits(self, _: Pressed) -> None:
        self._all_digits = not self._all_digits

    def _set_smooth(self, event: Toggled) -> None:
        self._smooth = event.is_on

    def _unfold(self, event: Toggled) -> None:
        self._is_unfolded[event.row] = event.is_on

    def _choose_span(self, event: SpanChosen) -> None:
        """The plot is that of the last result, whose speed may since have been changed."""
        acquisition = self._acquisition
        drawn = acquisition.result.run if acquisition.result else acquisition.run
        start_s, end_s = sorted(map(drawn.file_s, (event.start, event.end)))
        if len(acquisition.run.trials) == 1:
            self._choose_stretch(span_s=(start_s, end_s))

    def _choose_swing(self, event: Edited) -> None:
        if event.text.isdecimal():
            self._choose_stretch(self._acquisition.run.span_s, int(event.text))

    def _choose_stretch(self, span_s: Span | None, choice: int | None = None) -> None:
        acquisition, run = self._acquisition, self._acquisition.run
        if acquisition.is_recording or not run.recording or (span_s, choice) == (run.span_s, run.choice):
            return
        self._is_trying_a_stretch, self._is_stretch_refused = acquisition.result is not None, False
        acquisition.edit(f"stretch {span_s} {choice}", lambda run: replace(run, span_s=span_s, choice=choice))

    def _use_slow_motion(self, _: Pressed) -> None:
        if self._acquisition.result and (factor := _tagged_slow_motion(self._acquisition.result)):
            self._acquisition.edit("use-slow-motion", lambda run: run.with_setup_values({"slowed": factor}))

    def _use_likelier_kind(self, _: Pressed) -> None:
        if self._acquisition.result and (kind := self._acquisition.result.likelier_kind):
            self._acquisition.edit(f"kind {kind}", lambda run: as_kind(run, kind))

    def _download(self, _: Pressed) -> Sequence[Effect]:
        acquisition, run = self._acquisition, self._acquisition.run
        table = acquisition.result.csv_table() if acquisition.result else acquisition.experiment.csv_table(run)
        return (
            (self._csv_style.download(f"{file_stem(run.name)}-{acquisition.experiment.csv_name}", *table),)
            if table and run.recording
            else ()
        )

    def _download_cycles(self, _: Pressed) -> Sequence[Effect]:
        table = self._acquisition.result.cycles_table() if self._acquisition.result else None
        return (self._csv_style.download(f"{file_stem(self._acquisition.run.name)}-cycles", *table),) if table else ()

    def _take_own_curve(self, event: FilePicked) -> None:
        try:
            with naming(event.name):
                sheet = read_sheet(event.name, event.data, TableOptions())
                self._set_own_curve(self._acquisition.experiment.own_curve(event.name, sheet))
        except Refusal as refusal:
            self._own_curve_refusal = refusal

    def _set_own_curve(self, curve: OwnCurve | None) -> None:
        self._own_curve_refusal = None
        self._is_unfolded.pop("own", None)
        self._acquisition.edit(new_id(), lambda run: replace(run, own_curve=curve))

    def _simulate(self, _: Pressed) -> Sequence[Effect]:
        from pendweb.lab.simulate.live import OverlayRequested  # brings every solver, which measuring does not need

        swing = self._acquisition.result.for_the_simulator() if self._acquisition.result else None
        return (Send("simulate", OverlayRequested(swing())), Navigate("simulate")) if swing else ()


def _block_view(block: Block) -> View:
    if isinstance(block, Plot):
        return {"block": Shown("figure"), "block-plot": block}
    if isinstance(block, Table):
        return {"block": Shown("figure"), "block-table": block}
    return {"block": Shown("hint" if isinstance(block, Hint) else "finding"), "block-text": Text(str(block))}


def _tagged_slow_motion(result: Result) -> float | None:
    factors = (caution.facts["factor"] for caution in result.cautions if caution.code == "video-slow-motion")
    return next(map(float, factors), None)
