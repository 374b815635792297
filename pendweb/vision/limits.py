"""Which videos are too much, alike for the page and the terminal."""

from pendweb.records import Refusal

LONGEST_S = 2 * 3600
MOST_PIXELS = 8192 * 4320
# Containers round their duration, and sound often runs on a little after the last picture.
TOLERATED_SHORTFALL_S = 1.0


def check_limits(width: int, height: int, duration_s: float) -> None:
    if width * height > MOST_PIXELS:
        raise Refusal("video-too-large", width=width, height=height)
    if duration_s > LONGEST_S:
        raise Refusal("video-too-long")
