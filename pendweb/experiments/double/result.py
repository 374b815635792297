"""A run of a double pendulum: how long its models hold, and why they fail."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from pendweb.analysis.pairs.comparison import Comparison
from pendweb.experiments.double.own_curve import own_curve_blocks, own_strays_at_s
from pendweb.experiments.double.parameters import fitted_parameters, parameters_blocks, rig_table
from pendweb.experiments.double.plots import comparison_plots, deviation_plot, friction_plots, named_models
from pendweb.experiments.double.table import comparison_table
from pendweb.experiments.pairs.angles import Angles, PairMeasured, angles_plot
from pendweb.experiments.result import Overview, Result, Topic
from pendweb.experiments.run import Run
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Readout, Table
from pendweb.formats.report import Block
from pendweb.records import Caution, Quantity
from pendweb.words import Notice, notice
from pendweb.words.language import phrase, readout_text, say

LABELS = phrase("Upper link"), phrase("Lower link")
HORIZON = Readout("horizon", phrase("The model holds for"), "s")
RESIDUAL = Readout("residual", phrase("Residual of the fit"), "°")
# With less of the residual than this gone, friction is not what the model lacks.
NOTABLE_FRICTION_SHARE = 0.1


@dataclass(frozen=True)
class ModelScore:
    rms_deg: float
    strays_at_s: float | None  # when it is first 10° off; None if it never is


@dataclass(frozen=True)
class DoubleMeasurement(PairMeasured):
    """A double pendulum against its models. `dataclasses.asdict` of it is the JSON of `pendweb double`."""

    rms_deg: float  # of the fitted model, over short pieces
    horizon_s: float  # how long a forecast from the release holds
    parameters: dict[str, Quantity]
    mode_periods_s: tuple[Quantity, ...]
    models: dict[str, ModelScore | None]  # "fitted", "frictionless" and "setup"
    leaves_band_at_s: float | None
    share_explained_by_friction: float
    released_s: float
    trials: int
    trials_averaged: int
    frames: int
    tracked: int
    warnings: tuple[Notice, ...]
    own_curve_strays_at_s: float | None = None  # None without such a curve, or if it is never 10° off


@dataclass(frozen=True, eq=False)
class DoubleResult(Result):
    run: Run
    angles: Angles
    comparison: Comparison

    @property
    def fit(self) -> object:
        return self.comparison

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return *self.comparison.cautions(), *self.angles.cautions

    @property
    def is_doubtful(self) -> bool:
        """That the model holds to the end is said in the verdict."""
        return any(caution.code != "double-horizon-not-reached" for caution in self.cautions)

    @property
    def choices(self) -> tuple[Sequence[str], int]:
        trials = self.comparison.trials
        labels = [
            say("Trial {number}, {seconds:.1f} s long", number=number, seconds=float(trial.samples.time_s[-1]))
            for number, trial in enumerate(trials, start=1)
        ]
        return labels, trials.index(self.comparison.repeats.trials[0])

    @property
    def verdict(self) -> str:
        comparison = self.comparison
        seconds = comparison.horizon_s
        if comparison.fails_at_s is None:
            return say("The model holds for all {seconds:.2f} s that can be compared.", seconds=seconds)
        if comparison.fails_at_s == comparison.leaves_band_at_s:
            return say("The pendulum leaves the band of your model after {seconds:.2f} s.", seconds=seconds)
        if comparison.rig:
            return say("The pendulum strays 10° from your model after {seconds:.2f} s.", seconds=seconds)
        return say("The pendulum strays 10° from the fitted model after {seconds:.2f} s.", seconds=seconds)

    def overview(self) -> Overview:
        comparison, trial = self.comparison, self.comparison.repeats.trials[0]
        start_s, end_s = trial.released_s, trial.released_s + float(trial.samples.time_s[-1])
        summary = say(
            "Both angles. The shaded free swing from {start:.1f} to {end:.1f} s is compared.", start=start_s, end=end_s
        )
        remark = say(
            "The time counts from the release. The residual is how closely the model fits short pieces of the motion."
        )
        headline = self._lasting(comparison.fails_at_s), RESIDUAL.of(comparison.fitted.rms_rad)
        plot = angles_plot(trial.recording, LABELS, summary, (start_s, end_s))
        return Overview(headline, remark, plot, notes=self.angles.timing_lines())

    def topics(self) -> tuple[Topic, ...]:
        own_blocks, has_own = partial(own_curve_blocks, self.run.own_curve, self.comparison), bool(self.run.own_curve)
        return (
            Topic("against", say("Model against experiment"), self._comparison_blocks, is_unfolded=True),
            Topic("bearings", say("What friction explains"), self._friction_blocks, is_unfolded=True),
            Topic("parameters", say("Fitted parameters"), lambda: parameters_blocks(self.comparison)),
            Topic("own", say("Your own curve"), own_blocks, uses_setup=True, is_unfolded=has_own, is_in_report=has_own),
        )

    def setup_blocks(self) -> tuple[Block, ...]:
        return (rig_table(self.comparison.rig),) if self.comparison.rig else ()

    def method(self) -> tuple[str, ...]:
        fit = say(
            "Chaos forbids one fit to a whole run, so the equations of two rigid links were fitted to short pieces, "
            "each with a state of its own. The residual is the rms difference of both angles over those pieces."
        )
        horizon = say(
            "Each model then ran freely from the release. The horizon ends when either angle strays from it by 10°, "
            "or leaves the band that holds 95 % of the Monte Carlo runs."
        )
        return fit, horizon, say("Uncertainties are one standard deviation.")

    def measurement(self) -> DoubleMeasurement:
        comparison, parameters = self.comparison, fitted_parameters(self.comparison)
        models = {"fitted": comparison.fitted, "frictionless": comparison.frictionless, "setup": comparison.of_rig}
        return DoubleMeasurement(
            rms_deg=math.degrees(comparison.fitted.rms_rad),
            horizon_s=comparison.horizon_s,
            parameters=parameters,
            mode_periods_s=(parameters["slow_mode_period_s"], parameters["fast_mode_period_s"]),
            models={
                name: ModelScore(math.degrees(model.rms_rad), model.strays_at_s) if model else None
                for name, model in models.items()
            },
            leaves_band_at_s=comparison.leaves_band_at_s,
            share_explained_by_friction=comparison.fit.share_explained_by_friction,
            released_s=comparison.repeats.trials[0].released_s,
            trials=len(comparison.trials),
            trials_averaged=len(comparison.repeats.trials),
            frames=self.angles.frames,
            tracked=self.angles.tracked,
            warnings=tuple(map(notice, self.cautions)),
            own_curve_strays_at_s=own_strays_at_s(own, comparison) if (own := self.run.own_curve) else None,
        ).made_from(self)

    def csv_table(self) -> CsvTable:
        return comparison_table(self.angles, self.comparison, self.run.own_curve)

    def _lasting(self, fails_at_s: float | None) -> Readout:
        if fails_at_s is None:
            return replace(HORIZON, value=float(self.comparison.repeats.mean.time_s[-1]), is_lower_bound=True)
        return HORIZON.of(fails_at_s)

    def _comparison_blocks(self) -> tuple[Block, ...]:
        return self._about_the_start(), *comparison_plots(self.comparison)

    def _friction_blocks(self) -> tuple[Block, ...]:
        plots = *friction_plots(self.comparison), deviation_plot(self.comparison)
        return self._about_friction(), *plots, self._models_table()

    def _about_the_start(self) -> str:
        comparison = self.comparison
        repeats = comparison.repeats
        angle1, angle2 = map(math.degrees, repeats.start[:2].tolist())
        if repeats.trials[0].from_rest:
            sentences = [
                say(
                    "The model is released with the pendulum, from {upper:.0f}° and {lower:.0f}°.",
                    upper=angle1,
                    lower=angle2,
                )
            ]
        else:
            sentences = [say("The release was not seen, so the model starts with the pendulum's first free motion.")]
        if len(repeats.trials) > 1:
            sentences.append(say("{count} trials are aligned there and averaged.", count=len(repeats.trials)))
        if (part_s := comparison.trials_part_at_s) is not None:
            sentences.append(
                say("They part by 10° after {seconds:.2f} s, and no model can outlast that.", seconds=part_s)
            )
        return " ".join(sentences)

    def _about_friction(self) -> str:
        share = self.comparison.fit.share_explained_by_friction
        if share < NOTABLE_FRICTION_SHARE:
            return say("Friction explains little here. Errors of measurement matter more, and chaos magnifies them.")
        return say(
            "Friction explains {percent:.0f} % of the frictionless model's squared residual. "
            "The rest is error of measurement and whatever the model leaves out, and chaos magnifies both.",
            percent=math.floor(100 * share),
        )

    def _models_table(self) -> Table:
        rows = tuple(
            (label, readout_text(RESIDUAL.of(model.rms_rad)), readout_text(self._lasting(model.strays_at_s)))
            for model, (label, _) in named_models(self.comparison).items()
        )
        return Table((say("Model"), say("Residual"), say("Within 10° for")), rows)
