"""Where a run's recording comes from. A source feeds the acquisition, and knows no experiment by name."""

from collections.abc import Callable, Sequence

from pendweb.formats.figures import Point
from pendweb.lab.events import Effect
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.setup_form import SetupForm
from pendweb.lab.view import View
from pendweb.records import Refusal

# Makes a source the one in use, and gives the effects of closing the last.
Use = Callable[["Source"], Sequence[Effect]]


class Source:
    """Each registers the events of its own device. This one stands for none, as when a stored run is on show."""

    def __init__(self, acquisition: Acquisition, setup: SetupForm, use: Use) -> None:
        self._acquisition, self._setup, self._use = acquisition, setup, use

    @property
    def wants_ticks(self) -> bool:
        return False

    @property
    def can_point_out(self) -> bool:
        return False

    def tick(self, now_s: float) -> None:
        pass

    def point_out(self, taps_px: Sequence[Point]) -> Sequence[Effect]:
        return ()

    def get_ready(self) -> Sequence[Effect]:
        """For another run like the last. A file has to be picked."""
        return ()

    def stop(self) -> Sequence[Effect]:
        self._acquisition.stop()
        return ()

    def go_on(self, now_s: float) -> Sequence[Effect]:
        """After each event, since that may have ended the recording."""
        return ()

    def change_kind(self, was_for_this_run: bool, now_s: float) -> Sequence[Effect]:
        """The user has chosen another experiment, and the run on show has been put away."""
        return self.close()

    def recover(self) -> Sequence[Effect]:
        """After an error in our own code."""
        if self._acquisition.is_recording:
            self._acquisition.fail(Refusal("fault"))
        return ()

    def close(self) -> Sequence[Effect]:
        """Let go of the camera or the file."""
        return ()

    def view(self) -> View:
        """Its parts go over the panel's own, the status line among them."""
        return {}
