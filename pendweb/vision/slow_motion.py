"""What a video's own tag says about slow motion, alike for the page and the terminal."""

from pendweb.records import Caution

CAPTURE_RATE_TAG = "com.android.capture.fps"
# Ordinary films carry the tag too, with the 30 or 60 frames a second that were asked for, and get fewer in dim light.
SLOWEST_CAPTURE_HZ = 90
FACTOR_RANGE = (1.5, 1000)
# The tag is nominal: 240 frames a second played at 29.97 are slowed 8 times, not 8.008.
ROUNDING_SHARE = 0.03


def tagged_slow_motion(capture_rate_hz: float, frame_interval_s: float) -> tuple[Caution, ...]:
    """Offer the factor, given the tag (0 without one) and the median time between frames on the file's clock."""
    factor = capture_rate_hz * frame_interval_s
    if not (capture_rate_hz >= SLOWEST_CAPTURE_HZ and FACTOR_RANGE[0] <= factor <= FACTOR_RANGE[1]):
        return ()
    is_whole = abs(factor - round(factor)) < ROUNDING_SHARE * factor
    return (Caution("video-slow-motion", {"factor": round(factor, 0 if is_whole else 2)}),)
