"""A run of a double pendulum: how long its models hold, and why they fail."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from pendweb.analysis.pairs.comparison import Comparison
from pendweb.formats.figures import Plot, Table
from pendweb.lab.pairs.results.double_parameters import fitted_parameters, parameters_view, rig_table
from pendweb.lab.pairs.results.double_plots import comparison_plots, deviation_plot, friction_plots, named_models
from pendweb.lab.pairs.results.run import Recorded, angles_plot
from pendweb.lab.view import Part, Text, View
from pendweb.records import Caution
from pendweb.words import notice
from pendweb.words.language import number, say

# With less of the residual than this gone, friction is not what the model lacks.
NOTABLE_FRICTION_SHARE = 0.1


def link_labels() -> tuple[str, str]:
    return say("Upper link"), say("Lower link")


@dataclass(frozen=True, eq=False)
class DoubleRun:
    recorded: Recorded
    comparison: Comparison

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return *self.comparison.cautions(), *self.recorded.cautions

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

    def readouts(self) -> Mapping[str, tuple[str, Text]]:
        comparison = self.comparison
        rms_rad = comparison.fitted.rms_rad
        return {
            "horizon": (say("Horizon"), Text(self._lasting(comparison.fails_at_s), comparison.horizon_s)),
            "residual": (say("Residual of the fit"), Text(_degrees(rms_rad), rms_rad)),
        }

    def overview(self) -> Plot:
        trial = self.comparison.repeats.trials[0]
        start_s, end_s = trial.released_s, trial.released_s + float(trial.samples.time_s[-1])
        summary = say(
            "Both angles. The shaded free swing from {start:.1f} to {end:.1f} s is compared.", start=start_s, end=end_s
        )
        return angles_plot(trial.recording, link_labels(), summary, (start_s, end_s))

    def sections(self) -> Mapping[str, View]:
        comparison = self.comparison
        friction: dict[str, Part] = {
            "bearings-meaning": Text(self._about_friction()),
            **friction_plots(comparison),
            "deviation-plot": deviation_plot(comparison),
            "models-table": self._models_table(),
        }
        sections: dict[str, View] = {
            say("Model against experiment"): {
                "against-meaning": Text(self._about_the_start()),
                **comparison_plots(comparison),
            },
            say("What friction explains"): friction,
            say("Fitted parameters"): parameters_view(comparison),
        }
        return sections | {say("Your model"): {"rig-table": rig_table(comparison.rig)}} if comparison.rig else sections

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

    def as_json(self) -> dict[str, object]:
        comparison, parameters = self.comparison, fitted_parameters(self.comparison)
        models = {"fitted": comparison.fitted, "frictionless": comparison.frictionless, "setup": comparison.of_rig}
        return {
            "rms_deg": math.degrees(comparison.fitted.rms_rad),
            "horizon_s": comparison.horizon_s,
            "parameters": {name: asdict(quantity) for name, quantity in parameters.items()},
            "mode_periods_s": [asdict(parameters[name]) for name in ("slow_mode_period_s", "fast_mode_period_s")],
            "models": {
                name: model and {"rms_deg": math.degrees(model.rms_rad), "strays_at_s": model.strays_at_s}
                for name, model in models.items()
            },
            "leaves_band_at_s": comparison.leaves_band_at_s,
            "share_explained_by_friction": comparison.fit.share_explained_by_friction,
            "released_s": comparison.repeats.trials[0].released_s,
            "trials": len(comparison.trials),
            "trials_averaged": len(comparison.repeats.trials),
            "frames": self.recorded.frames,
            "tracked": self.recorded.tracked,
            "warnings": [asdict(notice(caution)) for caution in self.cautions],
        }

    def _lasting(self, fails_at_s: float | None) -> str:
        if fails_at_s is None:
            return f"> {number(float(self.comparison.repeats.mean.time_s[-1]), '.2f')} s"
        return f"{number(fails_at_s, '.2f')} s"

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
            (label, _degrees(model.rms_rad), self._lasting(model.strays_at_s))
            for model, (label, _) in named_models(self.comparison).items()
        )
        return Table((say("Model"), say("Residual"), say("Within 10° for")), rows)


def _degrees(angle_rad: float) -> str:
    return f"{number(math.degrees(angle_rad), '.2f')}°"
