"""The two usual ways to track a pendulum, each done with care, to compare pendweb's tracker with."""

import cv2
import numpy as np

from pendweb.records import Track

BACKGROUND_FRAMES = 25
CHANGED_LEVELS = 25
LEAST_MATCH = 0.5
NOWHERE = (np.nan, np.nan)


def median_background(frames):
    """The centroid of the largest blob that differs from the median of the whole film.

    `frames()` gives the film's frames, and is called twice.
    """
    samples, every = [], 1
    for number, frame in enumerate(frames()):
        if number % every == 0:
            samples.append(frame.pixels)
        if len(samples) == 2 * BACKGROUND_FRAMES:
            samples, every = samples[::2], 2 * every
    background = np.median(samples, axis=0).astype(np.uint8)

    def locate(frame):
        red, green, blue = cv2.split(cv2.blur(cv2.absdiff(frame.pixels, background), (3, 3)))
        _, mask = cv2.threshold(cv2.max(cv2.max(red, green), blue), CHANGED_LEVELS, 255, cv2.THRESH_BINARY)
        count, _, stats, centroids = cv2.connectedComponentsWithStats(mask)
        return centroids[1 + stats[1:, cv2.CC_STAT_AREA].argmax()] if count > 1 else NOWHERE

    return _track(frames(), locate)


def template_matching(frames, true_track):
    """OpenCV's normalised correlation with the bob as it first appears, near its last place, to a part of a pixel."""
    truths = iter(np.column_stack([true_track.x_px, true_track.y_px]))
    template, last, offset = None, None, None

    def locate(frame):
        nonlocal template, last, offset
        if template is None:
            scale = frame.pixels.shape[1] / frame.size_px[0]
            centre, half = (next(truths) + 0.5) * scale - 0.5, round(1.3 * true_track.bob_radius_px * scale) + 2
            last = np.rint(centre).astype(int) - half
            if (last < 0).any() or (last + 2 * half >= frame.pixels.shape[1::-1]).any():
                return NOWHERE
            template = frame.pixels[last[1] : last[1] + 2 * half + 1, last[0] : last[0] + 2 * half + 1].copy()
            offset = centre - last
        for reach in (frame.pixels.shape[1] // 8, max(frame.pixels.shape)):
            corner = _best_match(frame.pixels, template, last, reach)
            if corner is not None:
                last = np.rint(corner).astype(int)
                return corner + offset
        return NOWHERE

    return _track(frames(), locate)


def _best_match(pixels, template, near, reach):
    (left, top), (right, bottom) = np.maximum(near - reach, 0), near + reach + len(template)
    scores = cv2.matchTemplate(pixels[top:bottom, left:right], template, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    if best < LEAST_MATCH:
        return None
    return np.array([left + _summit(scores[y], x), top + _summit(scores[:, x], y)])


def _summit(scores, index):
    """The top of the parabola through a peak and its neighbours."""
    if not 0 < index < len(scores) - 1:
        return index
    before, peak, after = scores[index - 1 : index + 2].tolist()
    return index + (after - before) / (2 * (2 * peak - before - after) + 1e-12)


def _track(frames, locate):
    rows = []
    for frame in frames:
        scale = np.divide(frame.size_px, frame.pixels.shape[1::-1])
        rows.append((frame.time_s, *((np.add(locate(frame), 0.5)) * scale - 0.5)))
    return Track(*np.array(rows).T, frame_size_px=frame.size_px)
