"""The set-up's fields. They edit either the run on show or the next one, and say which."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from pendweb.analysis.setup import Setup
from pendweb.experiments.experiment import TICK_BOX, Experiment, SetupField
from pendweb.experiments.kinds import KINDS
from pendweb.experiments.run import Run
from pendweb.lab.events import Edited, Effect, Handlers, Pressed, Toggled
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.store import KindWanted
from pendweb.lab.view import Button, Checkbox, Choice, Field, Part, Shown, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import say
from pendweb.words.numbers import as_typed

Values = Mapping[str, float | str | None]


class SetupForm:
    """A refused number counts as empty, so that no result rests on one that is no longer there."""

    def __init__(
        self, handlers: Handlers, acquisition: Acquisition, on_kind: Callable[[bool, float], Sequence[Effect]]
    ) -> None:
        self._handlers, self._acquisition, self._on_kind = handlers, acquisition, on_kind
        self._plans: dict[str, Run] = {}  # the next run of each kind
        self._typed_for_next: set[str] = set()
        self._next_chosen_at = ""  # the id of the run that was on show then
        self._texts: dict[str, str] = {}
        self._refusals: dict[str, Refusal] = {}
        self._texts_gave: object = None
        self._controls: set[str] = set()
        handlers.on(Edited, lambda it: self._choose_kind(it.text, it.now_s, not self.edits_next), "kind")
        handlers.on(KindWanted, lambda it: self._choose_kind(it.kind, it.now_s, is_for_this_run=False))
        handlers.on(Pressed, self._choose_run, "edit-this", "edit-next")
        handlers.on(Toggled, self._choose_trials, "add-trials")
        self.follow()

    @property
    def experiment(self) -> Experiment:
        return self._acquisition.experiment

    @property
    def edits_next(self) -> bool:
        return self._acquisition.run_id in ("", self._next_chosen_at)

    def take_plan(self, name: str, *, is_live: bool = False) -> Run:
        """The set-up for a run that begins now. Life is never in slow motion."""
        self._typed_for_next.clear()
        self._next_chosen_at = ""
        plan = replace(self._plan, name=name)
        return plan.with_setup_values({"slowed": None}) if is_live else plan

    def turn_to_the_next_run(self) -> None:
        self._next_chosen_at = self._acquisition.run_id

    def ask_anew(self, control: str) -> None:
        """For the next run. The last run's value is emptied, or it would pass for the new one if that is forgotten."""
        key, plan = self.experiment.fields[control].key, self._plan
        if key not in self._typed_for_next:
            self._typed_for_next.add(key)
            self._plans[plan.kind] = self._with(plan, {key: None})
        self.turn_to_the_next_run()
        self._texts_gave = None

    def turn_to_this_run(self) -> None:
        self._next_chosen_at = ""

    def follow(self) -> None:
        """Show what is stored, unless it is what the typed texts gave."""
        for control, field in self.experiment.fields.items():
            if control not in self._controls:
                self._controls.add(control)
                if field.options == TICK_BOX:
                    self._handlers.on(Toggled, lambda it: self._type(it.control, TICK_BOX[it.is_on]), control)
                else:
                    self._handlers.on(Edited, lambda it: self._type(it.control, it.text), control)
        if self._texts_gave != _described(self._target):
            self._texts, self._refusals = {}, {}

    def view(self) -> View:
        acquisition, experiment, run = self._acquisition, self.experiment, self._target
        run = replace(run, model=experiment.completed(run.model))
        refusals = {**experiment.objections(run.model), **self._refusals}
        view: dict[str, Part] = {"kind": Choice(run.kind, tuple((kind, say(label)) for kind, label in KINDS.items()))}
        for control, field in experiment.fields.items():
            error, value = explain(refusals[control]) if control in refusals else "", run.setup_value(field.key)
            if field.options == TICK_BOX:
                view[control] = Checkbox(value == "on")
                view |= {"setup-trouble": Text(error)} if error else {}
            elif field.options:
                view[control] = Choice(str(value))
            elif self._differs_in_the_batch(field):
                view[control] = Field("")
            else:
                view[control] = Field(self._texts.get(control, text_of(field, value)), error)
        count = len({acquisition.run_id, *acquisition.batch_ids} & acquisition.store.entries.keys())
        this = say("These {count} runs", count=count) if count > 1 else say("This run")
        view["edit-this"] = Button(this, enabled=bool(acquisition.run_id), pressed=not self.edits_next)
        view["edit-next"] = Button(enabled=not acquisition.is_recording, pressed=self.edits_next)
        view["setup"] = Shown("next" if self.edits_next else "this")
        if experiment.joins_trials:
            view["add-trials"] = Checkbox(acquisition.adds_trials)
        return view

    @property
    def _plan(self) -> Run:
        """It starts from the model of the last run of its kind, with nothing ticked."""
        kind = self._acquisition.run.kind
        if kind in self._plans:
            return self._plans[kind]
        entries = sorted(self._acquisition.store.runs.values(), key=lambda entry: entry.created_s)
        models = [it.run.model for it in entries if it.run and it.run.kind == kind and not (it.deleted or it.left_out)]
        ticks = {field.key: "off" for field in self.experiment.fields.values() if field.options == TICK_BOX}
        return Run(kind, model={**models[-1], **ticks} if models else {})

    @property
    def _target(self) -> Run:
        return self._plan if self.edits_next else self._acquisition.run

    def _differs_in_the_batch(self, field: SetupField) -> bool:
        runs = map(self._acquisition.store.run, (self._acquisition.run_id, *self._acquisition.batch_ids))
        return not self.edits_next and len({run.setup_value(field.key) for run in runs if run}) > 1

    def _choose_kind(self, kind: str, now_s: float, is_for_this_run: bool) -> Sequence[Effect]:
        if kind == self._acquisition.run.kind or kind not in KINDS:
            return ()
        self._acquisition.clear(kind)
        self._acquisition.adds_trials = False
        self.follow()
        return self._on_kind(is_for_this_run, now_s)

    def _choose_run(self, event: Pressed) -> None:
        is_next = event.control == "edit-next" and not self._acquisition.is_recording
        self._next_chosen_at, self._texts_gave = self._acquisition.run_id if is_next else "", None

    def _choose_trials(self, event: Toggled) -> None:
        self._acquisition.adds_trials = event.is_on and self.experiment.joins_trials

    def _type(self, control: str, text: str) -> None:
        fields, acquisition = self.experiment.fields, self._acquisition
        if control not in fields:
            return
        self._texts[control] = text
        target = self._target
        values = self._judged(replace(target, model=self.experiment.completed(target.model)))
        changes = {
            key: value
            for key, value in values.items()
            if key == fields[control].key or value != target.setup_value(key)
        }
        if self.edits_next:
            self._typed_for_next.add(fields[control].key)
            self._plans[target.kind] = self._with(target, changes)
        else:
            self._plans[target.kind] = self._with(self._plan, self._also_for_the_next(changes))
            acquisition.edit(control, lambda run: self._with(run, changes), whole_batch=True)
        self._texts_gave = _described(self._target)

    def _judged(self, run: Run) -> Values:
        """All fields anew: the first digit of a length can be too short for the bob, and the second put that right."""
        judged, self._refusals = replace(run, setup=Setup()), {}
        for control, field in self.experiment.fields.items():
            value = run.setup_value(field.key)
            try:
                if control in self._texts and field.rule:
                    value = field.rule.read(self._texts[control])
                elif self._texts.get(control) in field.options:
                    value = self._texts[control]
                judged = judged.with_setup_values({field.key: value})
            except Refusal as refusal:
                self._texts.setdefault(control, text_of(field, value))
                self._refusals[control] = refusal.detached()
        return {field.key: judged.setup_value(field.key) for field in self.experiment.fields.values()}

    def _also_for_the_next(self, changes: Values) -> Values:
        """The next run is likely to be of the same apparatus as a run just made, and in the same place as any."""
        shared = ("place", "apparatus") if self._acquisition.origin == "user" else ("place",)
        keys = {field.key for field in self.experiment.fields.values() if field.describes in shared}
        return {key: value for key, value in changes.items() if key in keys - self._typed_for_next}

    def _with(self, run: Run, changes: Values) -> Run:
        with suppress(Refusal):  # another run's ball may be too large for this length
            run = run.with_setup_values(changes)
        return replace(run, model=self.experiment.completed(run.model))


def _described(run: Run) -> object:
    return run.kind, run.setup, run.model


def text_of(field: SetupField, value: float | str | None) -> str:
    return as_typed(value / field.rule.si_per_unit) if field.rule and isinstance(value, int | float) else ""
