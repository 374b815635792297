"""A double pendulum whose joints look like the rest of its links. The marks then start the search's own `chain`."""

from collections.abc import Sequence

import numpy as np

from pendweb.records import Complexes, Refusal
from pendweb.slices import finish
from pendweb.vision.frames import StabilisedFrame, colour_distance
from pendweb.vision.marked.likeness import SAME_COLOUR_SHARE, Likeness
from pendweb.vision.pairs.chain import Chain
from pendweb.vision.pairs.learning import learn_pendulum
from pendweb.vision.positions import NOWHERE
from pendweb.vision.stabilise import nearest_pixels

# The middle of the lower link, clear of both joints.
ALONG_THE_LINK = np.linspace(0.35, 0.65, 7)


def is_plain(frame: StabilisedFrame, elbow: complex, tip: complex, joints: Sequence[Likeness]) -> bool:
    """Whether the link between the two places has the colour of either."""
    link = frame.pixels[nearest_pixels(elbow + (tip - elbow) * ALONG_THE_LINK, frame.pixels)].T * frame.gain[..., 0]
    return any(
        colour_distance(link, joint.colour).mean() < SAME_COLOUR_SHARE / 2 * joint.palette.contrast for joint in joints
    )


class PlainLinks:
    """Places are those of a still camera."""

    def __init__(
        self, samples: Sequence[StabilisedFrame], elbow: complex, tip: complex, pivot: complex | None, frames: int
    ) -> None:
        marked = [] if pivot is None else [Chain.guessed(pivot, abs(elbow - pivot) + 1, abs(tip - elbow) + 1)]
        try:
            self._pendulum = finish(learn_pendulum(samples, [elbow, tip], marked))
        except Refusal:
            raise Refusal("marks-links-unclear") from None
        self.pivot = self._pendulum.chain.pivot
        self.joints: Complexes = np.full((2, frames), NOWHERE)

    def look(self, frame: StabilisedFrame) -> None:
        """Each link is expected to turn as far as it did between the last two frames."""
        earlier = self.joints[:, max(frame.number - 2, 0) : frame.number]
        links = np.diff(earlier, axis=0, prepend=self.pivot)
        is_known = links.shape[1] == 2 and np.isfinite(links).all()
        pose = self._pendulum.pose_in(frame, np.angle(links[:, 1] ** 2 / links[:, 0]) if is_known else None)
        self.joints[:, frame.number] = self._pendulum.chain.joints(pose)[1:]
