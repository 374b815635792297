"""Frames to a track, in four steps.

1. Stabilise: undo the camera's motion and changes of light (`stabilise`).
2. Search: subtract the `background`, link what moves into trails, and test each for an `oscillation` (`search`).
3. Learn the `appearance` of the likeliest one.
4. Follow it from frame to frame, as the centroid of its `coverage` (`follow`), and look for its string in a few
   frames (`strings`).

`segment` says which steps run when, and `tracker` is the way in. Inside this package a place is the complex number
x + iy, in pixels of the stabilised picture at its working size.
"""

from pendweb.vision.advice import Adviser
from pendweb.vision.frames import resized
from pendweb.vision.size import TOLERATED_SHORTFALL_S, check_limits, working_size
from pendweb.vision.tracker import Sighting, Spot, Tracker

__all__ = ["TOLERATED_SHORTFALL_S", "Adviser", "Sighting", "Spot", "Tracker", "check_limits", "resized", "working_size"]
