"""The result of a mass on a spring."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property, partial

from pendweb.analysis import spring
from pendweb.analysis.setup import Setup
from pendweb.experiments.result import UNCERTAINTIES, Hint, Overview, Result, Topic
from pendweb.experiments.simple.measurement import Measurement
from pendweb.experiments.simple.passages import PassageResult
from pendweb.experiments.simple.readouts import DAMPING, PERIOD
from pendweb.experiments.simple.result import SimpleResult
from pendweb.experiments.simple.topics.budget import correction_table, uncertainty_table
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Readout, Table
from pendweb.formats.notebook import Summary
from pendweb.formats.report import Block
from pendweb.records import Caution, Quantity, Track
from pendweb.words.answers import answers_are_hidden
from pendweb.words.language import measured, number, phrase, say, school_text
from pendweb.words.numbers import GRAM

SPRING_CONSTANT = Readout("spring-constant", phrase("Spring constant, k"), "N/m")
EFFECTS: dict[spring.Effect, str] = {"spring": phrase("A third of the spring's mass"), "damping": phrase("Damping")}
SOURCES: dict[spring.Source, str] = {"mass": phrase("Mass"), "period": phrase("Period")}
PENDULUMS_TOPICS = ("budget", "period-amplitude")


class OnASpring(Result):
    """What follows from the period and the mass, however the period was timed."""

    title = phrase("Spring report")

    @property
    @abstractmethod
    def period_s(self) -> Quantity: ...

    @property
    @abstractmethod
    def motion_cautions(self) -> tuple[Caution, ...]: ...

    @property
    def viscous_per_s(self) -> float:
        return 0.0

    @cached_property
    def constant(self) -> spring.SpringConstant | None:
        return spring.measure_spring_constant(self.run.setup, self.period_s, self.viscous_per_s)

    @property
    def k_n_m(self) -> Quantity | None:
        return self.constant.k_n_m if self.constant else None

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        return *self.motion_cautions, *spring.cautions_about_masses(self.run.setup)

    @property
    def verdict(self) -> str:
        period = school_text(self.period_s, "s")
        if self.cautions or answers_are_hidden():
            return say("The period is {period}.", period=period)
        if self.k_n_m:
            return say("The period is {period}, and k is {k}.", period=period, k=measured(self.k_n_m, "N/m"))
        return say("The period is {period}. Type the mass to get k.", period=period)

    @property
    def conclusion(self) -> str:
        return remark(self.run.setup)

    @property
    def summary(self) -> Summary | None:
        timed = super().summary
        return timed and replace(timed, g_m_s2=None, warning_count=len(self.motion_cautions))

    def setup_blocks(self) -> tuple[Block, ...]:
        setup = self.run.setup
        rows = [(say("Mass"), measured(setup.mass.scaled(1 / GRAM), "g") if setup.mass else say("not given"))]
        if setup.spring_mass_kg is not None:
            rows.append((say("Mass of the spring"), f"{number(setup.spring_mass_kg / GRAM, '.6g')} g"))
        return (Table(("", ""), tuple(rows)),)

    def _with_k(self, measurement: Measurement) -> Measurement:
        no_pendulum = replace(measurement, length_m=None, implied_length_m=None, g_m_s2=None)
        return replace(no_pendulum, spring_constant_n_m=self.k_n_m).made_from(self)

    def _headed(self, overview: Overview) -> Overview:
        return replace(
            overview, headline=(PERIOD.of(self.period_s), SPRING_CONSTANT.of(self.k_n_m)), remark=self.conclusion
        )

    def _budget(self) -> Topic:
        return Topic("budget", say("From the period to k"), partial(_budget_blocks, self.constant), uses_setup=True)


class SpringResult(OnASpring, SimpleResult):
    is_pendulum = False

    @property
    def setup(self) -> Setup:
        """A length that a set-up file holds is not a spring's."""
        return replace(self.run.setup, length_m=None)

    @property
    def period_s(self) -> Quantity:
        return self.swing.period_s

    @property
    def best_period_s(self) -> Quantity:
        return self.swing.period_s

    @property
    def motion_cautions(self) -> tuple[Caution, ...]:
        track = self.run.recording
        return *self.swing.cautions, *(
            spring.cautions_about_path(track, self.swing) if isinstance(track, Track) else ()
        )

    @property
    def viscous_per_s(self) -> float:
        damping = self.swing.damping_per_s
        return damping.value * self.swing.friction.viscous_share if damping else 0.0

    @property
    def likelier_kind(self) -> str | None:
        return "simple" if any(caution.code == "curved-path" for caution in self.cautions) else None

    def readouts(self) -> tuple[Readout, ...]:
        return PERIOD.of(self.period_s), SPRING_CONSTANT.of(self.k_n_m), DAMPING.of(self.swing.damping_per_s)

    def overview(self) -> Overview:
        notes = say("A spring's period does not depend on how far it is pulled."), self._health_line()
        return replace(self._headed(super().overview()), notes=notes)

    def topics(self) -> tuple[Topic, ...]:
        return self._budget(), *(topic for topic in super().topics() if topic.name not in PENDULUMS_TOPICS)

    def method(self) -> tuple[str, ...]:
        followed = say("The mass was followed through the frames of a video, each at its own timestamp.")
        fitted = say(
            "A damped oscillation was fitted to every point of the stretch, allowing for dry friction, "
            "viscous friction and air drag. The period is the mean over the stretch."
        )
        return *([] if self.swing.health.clock == "table" else [followed]), fitted, say(UNCERTAINTIES)

    def measurement(self) -> Measurement:
        return self._with_k(super().measurement())

    def csv_table(self) -> CsvTable:
        """A row for each frame in which the mass was found. The displacement is counted from rest."""
        swing, track = self.swing, self.run.recording
        columns = {"t_s": swing.time_s, "displacement": swing.angle_rad}
        if isinstance(track, Track):
            columns |= {"x_px": track.x_px, "y_px": track.y_px}
        return self._rows_with_a_bob(columns)


class SpringPassageResult(OnASpring, PassageResult):
    @property
    def period_s(self) -> Quantity:
        return self.passages.period_s

    @property
    def motion_cautions(self) -> tuple[Caution, ...]:
        return self.passages.cautions

    def overview(self) -> Overview:
        return self._headed(super().overview())

    def topics(self) -> tuple[Topic, ...]:
        return self._budget(), *super().topics()

    def measurement(self) -> Measurement:
        return self._with_k(super().measurement())


def remark(setup: Setup) -> str:
    """What k rests on."""
    if answers_are_hidden():
        return say("Your task hides the answers.")
    if setup.bob_mass_kg is None:
        return say("Give the mass to get k (--mass).")
    assumed = say("The mass is taken to be good to 1 %.") if setup.mass_uncertainty_kg is None else ""
    left_out = say("The spring's own mass is left out, which makes k a little low.")
    return f"{assumed} {left_out if setup.spring_mass_kg is None else ''}".strip()


def _budget_blocks(constant: spring.SpringConstant | None) -> tuple[Block, ...]:
    if constant is None:
        return (Hint(remark(Setup())),)
    factors = {say(EFFECTS[effect]): factor for effect, factor in constant.factors.items()}
    shares = {say(SOURCES[source]): share for source, share in constant.relative_uncertainties.items()}
    return (
        Hint(say("The formula k = 4π²m/T² holds for a weightless spring with no friction. Each row corrects it.")),
        correction_table("k", "N/m", "4π²m/T²", constant.naive_n_m, factors),
        uncertainty_table("k", "N/m", constant.k_n_m.value, shares),
        say("Rounded to its uncertainty, k is {k}.", k=measured(constant.k_n_m, "N/m")),
        say("A series of several masses gives k from T² against m, with no need to weigh the spring."),
    )
