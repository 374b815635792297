"""The double pendulum as an experiment of the Measure panel: the user's model, and trials that add up."""

from collections.abc import Iterator, Mapping, Sequence

from pendweb.analysis.pairs.comparison import Rig, compare
from pendweb.analysis.pairs.double_fit import DoubleFit, fit_double
from pendweb.formats.figures import Point
from pendweb.formats.notebook.runs import Run
from pendweb.lab.events import Effect
from pendweb.lab.legacy import Event
from pendweb.lab.pairs.bands import typed_uncertainties
from pendweb.lab.pairs.double_form import LINKS, DoubleForm
from pendweb.lab.pairs.measure.experiment import PairExperiment, Slices
from pendweb.lab.pairs.measure.filming import Sight
from pendweb.lab.pairs.results.double import DoubleRun, link_labels
from pendweb.lab.pairs.results.double_parameters import fitted_parameters
from pendweb.lab.pairs.results.run import Recorded
from pendweb.lab.results.headline import UNKNOWN
from pendweb.lab.view import Checkbox, Choice, Part, Shown, Text, View
from pendweb.records import AnglePair, Clock, Frame, Refusal
from pendweb.synthetic.pairs import GRAVITY_M_S2, DoubleMotion, PairFilm, sample_double_film
from pendweb.vision.pairs import DoubleTracker
from pendweb.words import explain
from pendweb.words.language import measured, number, phrase, say

LIVE_WORDS = {
    "searching": phrase("Looking for the two links…"),
    "not-found": phrase(
        "No double pendulum seen yet. Keep its whole reach in the picture, or tap the elbow, then the tip."
    ),
    "lost": phrase("A link is lost. Bring it back into the picture, or press Stop."),
    "following": phrase("Following both links. Ten seconds are enough, and you can release it again for more trials."),
}


class DoubleExperiment(PairExperiment[DoubleRun]):
    kind = "double"
    invitation = phrase("How long can chaos be forecast? Turn on the camera, open a file, or try the sample.")
    needs_its_release = True
    said_in_the_verdict = ("double-horizon-not-reached",)

    def __init__(self) -> None:
        super().__init__()
        self._rig_form, self._has_rig = DoubleForm("rig-"), False
        self._rig_before_sample: tuple[DoubleForm, bool] | None = None
        self._adds_trials = False
        self._earlier: tuple[AnglePair, ...] = ()
        self._fitted: tuple[Recorded, DoubleFit] | None = None

    def clear(self) -> None:
        self._earlier = (self._trials or self._earlier) if self._adds_trials and not self._sample else ()
        if self._rig_before_sample:
            (self._rig_form, self._has_rig), self._rig_before_sample = self._rig_before_sample, None
        self._fitted = None
        super().clear()

    def begin(self, name: str, clock: Clock, taps_px: Sequence[Point] = ()) -> None:
        if taps_px:  # the same video again, which must not count twice
            self._trials = ()
        super().begin(name, clock, taps_px)

    def begin_sample(self, name: str) -> Iterator[Frame]:
        """The sample's own links are the model, without their friction, which the fit is to find."""
        frames = super().begin_sample(name)
        self._earlier, self._rig_before_sample = (), (self._rig_form, self._has_rig)
        self._rig_form, self._has_rig = _form_of(DoubleMotion()), True
        return frames

    def restore(self, run: Run) -> None:
        self.clear()
        self._adds_trials, self._has_rig = False, bool(run.details.pair_setup)
        self._rig_form.restore(run.details.pair_setup)
        super().restore(run)

    def handle(self, event: Event) -> Sequence[Effect]:
        match event.name:
            case "add-trials":
                self._adds_trials = bool(event.text)
            case "file-offered" if event.numbers[0] == 0 and event.numbers[1] > 1:
                self._adds_trials = True
            case "has-rig":
                self._has_rig = bool(event.text)
                self._measure_anew()
            case "free-swing" if event.text.isdecimal():
                self._choice = int(event.text)
                self._measure_anew()
            case name if name in self._rig_form and self._rig_form.type(name, event.text) and self._has_rig:
                self._measure_anew()
        return super().handle(event)

    def view(self) -> View:
        view: dict[str, Part] = {"horizon": UNKNOWN, "residual": UNKNOWN, **super().view()}
        view |= {"add-trials": Checkbox(self._adds_trials), "has-rig": Checkbox(self._has_rig)}
        if self._has_rig:
            view |= {"rig": Shown(), **self._rig_form.view()}
            if isinstance(rig := self._rig(), Refusal):
                view["rig-trouble"] = Text(explain(rig))
        if self._run and len(self._run.comparison.trials) > 1:
            view["free-swing"] = _trial_choice(self._run)
        return view

    def _labels(self) -> tuple[str, str]:
        return link_labels()

    def _live_words(self, sight: Sight) -> str:
        return say(LIVE_WORDS[sight])

    def _new_tracker(self, taps_px: Sequence[Point]) -> DoubleTracker:
        return DoubleTracker(taps_px)

    def _sample_film(self) -> PairFilm:
        return sample_double_film()

    def _truth_rows(self, run: DoubleRun) -> tuple[tuple[str, str, str], ...]:
        pendulum, fitted = _form_of(DoubleMotion()).pendulum, fitted_parameters(run.comparison)
        slow_s, fast_s = pendulum.balance.mode_periods_s()
        truths = (
            (say("Slow mode"), slow_s, "slow_mode_period_s", "s"),
            (say("Fast mode"), fast_s, "fast_mode_period_s", "s"),
            (say("Upper link"), pendulum.upper.length_m, "upper_length_m", "m"),
        )
        return tuple(
            (label, f"{number(true, '.4f')} {unit}", measured(fitted[name], unit)) for label, true, name, unit in truths
        )

    def _measuring(self, recorded: Recorded) -> Slices[DoubleRun]:
        """A change to the user's model or to the chosen trial needs no new fit."""
        if self._fitted is None or self._fitted[0] != recorded:
            self._fitted = recorded, (yield from fit_double(recorded.chosen()))
        rig = self._rig()
        return DoubleRun(
            recorded, (yield from compare(self._fitted[1], rig if isinstance(rig, Rig) else None, self._choice))
        )

    def _with_earlier(self, trials: Sequence[AnglePair]) -> tuple[AnglePair, ...]:
        return *self._earlier, *trials

    def _description(self) -> Mapping[str, float | str]:
        return self._rig_form.values() if self._has_rig else {}

    def _rig(self) -> Rig | Refusal | None:
        if not self._has_rig:
            return None
        try:
            return Rig(self._rig_form.pendulum, typed_uncertainties(self._rig_form))
        except Refusal as refusal:
            return refusal


def _form_of(motion: DoubleMotion) -> DoubleForm:
    form, values = DoubleForm("rig-"), {"gravity": GRAVITY_M_S2}
    for link, mass_kg, length_m in zip(LINKS, motion.masses_kg, motion.lengths_m, strict=True):
        values |= {f"{link}-mass": mass_kg, f"{link}-length": length_m}
    form.restore(values)
    return form


def _trial_choice(run: DoubleRun) -> Choice:
    trials = run.comparison.trials
    options = tuple(
        (
            str(index),
            say("Trial {number}, {seconds:.1f} s long", number=index + 1, seconds=float(trial.samples.time_s[-1])),
        )
        for index, trial in enumerate(trials)
    )
    return Choice(str(trials.index(run.comparison.repeats.trials[0])), options)
