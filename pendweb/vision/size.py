"""The size at which pictures are tracked, shared by the page and the terminal."""

import math

# A quarter of full HD each way. Averaging pixels keeps a centroid where it was, so more would cost time and buy little.
MOST_WORKING_PIXELS = 480 * 272
SMALLEST_SIDE_PX = 32


def working_size(width: int, height: int) -> tuple[int, int]:
    """The picture reduced by the smallest whole factor that makes it small enough."""
    factor = math.ceil(math.sqrt(width * height / MOST_WORKING_PIXELS))
    return max(1, width // factor), max(1, height // factor)
