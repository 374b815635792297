"""A link as a QR code, and a QR code in a camera's picture as text."""

from functools import cache
from typing import Any

import numpy as np
import segno

from pendweb.records import Pixels

# Beyond this a module on a phone's screen is under 3 px of a laptop's camera.
LARGEST_VERSION = 25
QUIET_MODULES = 4


def qr_pixels(link: str) -> Pixels | None:
    """One RGB pixel for each module. None if the link is too long to be read from a screen."""
    address, dot, code = link.rpartition(".")
    try:
        symbol = segno.make_qr([address + dot, code], error="L")  # type: ignore[arg-type]  # each in its densest mode
    except segno.DataOverflowError:
        return None
    if int(symbol.version) > LARGEST_VERSION:
        return None
    is_dark = np.pad(np.array(symbol.matrix, dtype=np.uint8), QUIET_MODULES)
    return np.repeat((255 * (1 - is_dark))[..., None], 3, axis=2).astype(np.uint8)


def read_qr(pixels: Pixels) -> str:
    """Empty if none can be read."""
    import cv2  # only the teacher's camera needs it

    grey = np.ascontiguousarray(pixels[..., 1])
    for detector in _detectors():
        try:
            if text := detector.detectAndDecode(grey)[0]:
                return str(text)
        except (cv2.error, UnicodeDecodeError):  # corners that enclose nothing, or a code that holds no text
            continue
    return ""


@cache
def _detectors() -> tuple[Any, ...]:
    """They find the corners in different ways, and each reads pictures that the other misses."""
    import cv2

    return cv2.QRCodeDetectorAruco(), cv2.QRCodeDetector()
