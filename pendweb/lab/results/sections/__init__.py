"""What lies below the main result. Each section is one view, which page, report and terminal all show."""

from collections.abc import Callable
from dataclasses import dataclass

from pendweb.lab.results.run import MeasuredRun
from pendweb.lab.results.sections.budget import budget_view
from pendweb.lab.results.sections.decay import amplitude_view, friction_view
from pendweb.lab.results.sections.health import health_view
from pendweb.lab.results.sections.models import models_view
from pendweb.lab.results.sections.motion import motion_view
from pendweb.lab.results.sections.spectrum import spectrum_view
from pendweb.lab.view import View
from pendweb.words.language import phrase


@dataclass(frozen=True)
class Topic:
    """The view's parts come in reading order. One that ignores the set-up is kept while the user types."""

    title: str
    view: Callable[[MeasuredRun], View]
    uses_setup: bool = False


TOPICS = {
    "budget": Topic(phrase("From the period to g"), budget_view, uses_setup=True),
    "spectrum": Topic(phrase("Spectrum"), spectrum_view),
    "models": Topic(phrase("Models against the data"), models_view, uses_setup=True),
    "friction": Topic(phrase("Friction"), friction_view),
    "period-amplitude": Topic(phrase("Period against amplitude"), amplitude_view),
    "motion": Topic(phrase("Phase portrait and energy"), motion_view),
    "health": Topic(phrase("Quality of the recording"), health_view),
}
