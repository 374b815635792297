"""Follow what the user has marked, both ways from each mark, whether or not it swings.

Frames come only forward and cannot all be kept, so the `follower` asks for them more than once:

1. The `survey`: the camera's pose in every frame, and a few frames for the background.
2. Learn each mark's `likeness`, and note in every frame the few places that have it.
3. Join those places outward from the marks (`linking`). That needs no pixels, so it runs backward as well.
"""

from pendweb.vision.marked.follower import MarkFollower, Pass
from pendweb.vision.marked.trace import Trace

__all__ = ["MarkFollower", "Pass", "Trace"]
