"""What lies below a simple pendulum's main result."""

from functools import partial

from pendweb.experiments.result import CLOCKS, Hint, Topic
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.topics.budget import budget_blocks
from pendweb.experiments.simple.topics.cycles import cycles_blocks, quality_blocks
from pendweb.experiments.simple.topics.decay import amplitude_blocks, friction_blocks
from pendweb.experiments.simple.topics.models import models_blocks
from pendweb.experiments.simple.topics.motion import motion_blocks
from pendweb.experiments.simple.topics.spectrum import spectrum_blocks
from pendweb.formats.figures import Table
from pendweb.formats.report import Block
from pendweb.words.language import say


def topics_of(run: FittedRun) -> tuple[Topic, ...]:
    return (
        Topic("budget", say("From the period to g"), partial(budget_blocks, run), uses_setup=True),
        Topic("spectrum", say("Spectrum"), partial(spectrum_blocks, run)),
        Topic("models", say("Models against the data"), partial(models_blocks, run), uses_setup=True),
        Topic("friction", say("Friction"), partial(friction_blocks, run)),
        Topic("quality", say("Q and the logarithmic decrement"), partial(quality_blocks, run)),
        Topic("period-amplitude", say("Period against amplitude"), partial(amplitude_blocks, run)),
        Topic("motion", say("Phase portrait and energy"), partial(motion_blocks, run)),
        Topic("health", say("Quality of the recording"), partial(_health_blocks, run)),
        Topic("cycles", say("Table of cycles"), partial(cycles_blocks, run), is_in_report=False),
    )


def _health_blocks(run: FittedRun) -> tuple[Block, ...]:
    meaning = say("A good run has few gaps, and its points lie within about 1 % of the amplitude from the fit.")
    swing, health = run.swing, run.swing.health
    gaps = say("{gaps}, the longest {longest:.2f} s", gaps=health.gaps, longest=health.longest_gap_s)
    residual = say("{percent:.2f} % of the amplitude", percent=100 * health.residual_share_of_amplitude)
    rows = (
        (say("Stretch"), say("{start:.1f} to {end:.1f} s", start=swing.start_s, end=swing.end_s)),
        (say("Clock"), say(CLOCKS[health.clock])),
        (say("Frame rate"), say("{rate:.1f} a second", rate=health.frame_rate_hz)),
        (say("Gaps"), gaps if health.gaps else say("none")),
        (say("Tracked"), say("{percent:.1f} % of the frames", percent=100 * health.tracked_share)),
        (say("Residual"), residual),
    )
    return Hint(meaning), Table(("", ""), rows)
