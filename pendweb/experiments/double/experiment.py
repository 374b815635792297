"""The double pendulum as an experiment: trials that add up, and the user's own model."""

from collections.abc import Mapping, Sequence
from functools import partial

from pendweb.analysis.pairs.comparison import Rig, compare
from pendweb.analysis.pairs.double_fit import fit_double
from pendweb.experiments.double import rig
from pendweb.experiments.double.own_curve import own_curve_in
from pendweb.experiments.double.parameters import fitted_parameters
from pendweb.experiments.double.result import HORIZON, LABELS, RESIDUAL, DoubleResult
from pendweb.experiments.experiment import SLOW_MOTION, TICK_BOX, Recorder, Sample, SetupField, Sight, TruthRows
from pendweb.experiments.pairs.angles import Angles
from pendweb.experiments.pairs.experiment import PairExperiment
from pendweb.experiments.result import Result
from pendweb.experiments.run import Run
from pendweb.formats.figures import Point
from pendweb.formats.notebook import OwnCurve
from pendweb.formats.tables import Sheet
from pendweb.records import Clock, Model, Refusal
from pendweb.slices import Progressing
from pendweb.words.language import measured, number, phrase, say

LIVE_WORDS: dict[Sight, str] = {
    "searching": phrase("Looking for the two links…"),
    "not-found": phrase(
        "No double pendulum seen yet. Keep its whole reach in the picture, or tap the elbow, then the tip."
    ),
    "lost": phrase("A link is lost. Bring it back into the picture, or press Stop."),
    "following": phrase("Following both links. Ten seconds are enough, and you can release it again for more trials."),
}
FIELDS = {
    "has-rig": SetupField("compare", options=TICK_BOX),
    "rig-shape": SetupField("links", options=rig.LINK_SHAPES),
    **{f"rig-{name}": SetupField(name, rule) for name, rule in rig.RULES.items()},
}


class Double(PairExperiment):
    kind = "double"
    invitation = phrase("How long can chaos be forecast? Turn on the camera, open a file, or try the sample.")
    # The release must be filmed, so Start comes first.
    release_step = phrase("Press Start, then lift the links and let go.")
    aiming_words = phrase("Aim at the pendulum's whole reach, press Start, then let it go.")
    countdown_words = phrase("Lift the links, and let go after the countdown.")
    live_words = LIVE_WORDS
    fields = FIELDS | SLOW_MOTION
    headline = HORIZON, RESIDUAL
    labels = LABELS
    joins_trials = takes_own_curve = True
    marking_tools = "elbow", "tip", "pivot"

    def recorder(self, clock: Clock, taps_px: Sequence[Point] = ()) -> Recorder:
        from pendweb.experiments.pairs.recorder import PairRecorder  # a table needs no OpenCV
        from pendweb.vision.pairs import DoubleTracker

        return PairRecorder(self, DoubleTracker(taps_px), clock)

    def analyse(self, run: Run, earlier: Result | None = None) -> Progressing[Result]:
        """A change to the user's model or to the chosen trial needs no new fit."""
        angles, own = Angles.of(run), _rig_of(run.model)
        own_rig = own if isinstance(own, Rig) else None
        if isinstance(earlier, DoubleResult) and run.has_the_motion_of(earlier.run):
            if (own_rig, run.choice) == (earlier.comparison.rig, earlier.run.choice):
                return DoubleResult(run, angles, earlier.comparison)
            yield None
            fit = earlier.comparison.fit
        else:
            yield None
            fit = yield from fit_double(angles.chosen())
        return DoubleResult(run, angles, (yield from compare(fit, own_rig, run.choice)))

    def sample(self) -> Sample:
        """The sample's own links are the model, without their friction, which the fit is to find."""
        from pendweb.synthetic.pairs import GRAVITY_M_S2, DoubleMotion, sample_double_film

        motion = DoubleMotion()
        values: dict[str, float | str] = {"compare": "on", "gravity": GRAVITY_M_S2}
        for link, mass_kg, length_m in zip(rig.LINKS, motion.masses_kg, motion.lengths_m, strict=True):
            values |= {f"{link}-mass": mass_kg, f"{link}-length": length_m}
        model = rig.completed(values)
        return Sample(sample_double_film().frames(), Run(self.kind, model=model), partial(_truth_rows, model))

    def own_curve(self, name: str, sheet: Sheet) -> OwnCurve:
        return own_curve_in(name, sheet)

    def completed(self, model: Model) -> Model:
        return rig.completed(model)

    def objections(self, model: Model) -> Mapping[str, Refusal]:
        if of_links := rig.objections(rig.completed(model)):
            return {f"rig-{name}": refusal for name, refusal in of_links.items()}
        own = _rig_of(model)
        return {"has-rig": own} if isinstance(own, Refusal) else {}


def _rig_of(model: Model) -> Rig | Refusal | None:
    if model.get("compare") != "on":
        return None
    try:
        return Rig(rig.pendulum_of(rig.completed(model)), rig.uncertainties_of(model))
    except Refusal as refusal:
        return refusal


def _truth_rows(model: Model, result: Result) -> TruthRows:
    assert isinstance(result, DoubleResult)
    pendulum, fitted = rig.pendulum_of(model), fitted_parameters(result.comparison)
    slow_s, fast_s = pendulum.balance.mode_periods_s()
    truths = (
        (say("Slow mode"), slow_s, "slow_mode_period_s", "s"),
        (say("Fast mode"), fast_s, "fast_mode_period_s", "s"),
        (say("Upper link"), pendulum.upper.length_m, "upper_length_m", "m"),
    )
    return tuple(
        (label, f"{number(true, '.4f')} {unit}", measured(fitted[name], unit)) for label, true, name, unit in truths
    )


EXPERIMENT = Double()
