"""Stabilise: how the camera has moved and the light has changed since the first frame.

Landmarks are edges and corners of the room. Lucas and Kanade's optical flow follows them from a key frame, and a
robust fit gives the shift, turn and zoom that most of them agree on. A gain for each colour undoes the light.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from pendweb.records import Complexes, Floats, Mask, Pixels
from pendweb.vision.frames import Box, Plane, Pose, StabilisedFrame, blurred

LIGHT_METER_POINTS = 13  # each way
# Keeps the ratio of two nearly black pixels from being noise.
BLACK_LEVEL = 6.0
# Every new key frame adds its own small error, so the old one is kept while this share of its landmarks still agree.
ENOUGH_AGREEMENT = 0.6
SHORTEST_KEY_LIFE_S = 0.4
BARE_ROOM_RETRY_S = 2.0
# A room agrees with itself in most frames of the latest half second. Things that swing before a bare wall do by chance.
LEAST_RELIABILITY, RELIABILITY_MEMORY_S = 0.7, 0.5
MOST_SAY = 0.15  # of one frame, however long after the last
# Beyond this factor, colours have clipped or drowned in noise and no gain restores them.
MOST_GAIN = 2.0

# One landmark to a cell, so that no single object can outvote the room.
CELLS_ALONG_SHORT_SIDE = 6
PATCH_PX = 13
PYRAMID_LEVELS = 2
# While the camera moves by less than this a frame, optical flow needs only a small tile around each landmark.
SMALL_STEP_PX, TILE_PX = 2.0, 21
# Mean squared slope, in grey levels a pixel, that noise and compression do not reach.
LEAST_TEXTURE = 4.0
FEWEST_LANDMARKS, LEAST_AGREEING_SHARE = 7, 1 / 3
# A bob with its string or rod moves rigidly too, but lies along a line, and a passer-by is tall and narrow.
LEAST_SPREAD_SHARE, LEAST_SIDEWAYS_SPREAD_SHARE = 0.2, 0.38
DIRECTIONS = np.exp(1j * np.pi * np.arange(8) / 8)
# A landmark that keeps disagreeing is on something that moves, and loses its weight.
WEIGHT_RATE = 0.4
PROBES_PER_LANDMARK = 6
# Less than this is not worth the cost and the blur of resampling.
NOTICED_MOTION_PX = 0.08
INFORMATIVE_SHARE = 0.3
AGREEMENT_PX = (6.0, 3.0, 1.5, 0.8, 0.5)
# Holds at rest whatever the landmarks say nothing about: the shift each way, the zoom and the turn.
INERTIA = np.diag([0.1, 0.1, 0.2, 0.4])


class Stabiliser:
    def __init__(self, first: Pixels) -> None:
        height, width = first.shape[:2]
        shares = np.linspace(0.06, 0.94, LIGHT_METER_POINTS)
        self._meter = (shares * width + 1j * height * shares[:, None]).ravel()
        self._middle = complex(width, height) / 2
        self._pose = Pose()
        self._aim_meter(first)
        self._first_light = self._light(first)
        self._gain = np.ones(3, np.float32)
        self._key_s, self._key_gain = -math.inf, 1.0
        self._landmarks: Landmarks | None = None
        self._is_moving = False
        self._reliability, self._latest_s = 1.0, math.inf
        self._path: Sequence[complex] = ()
        self._path_reach_px = 0.0

    def exclude(self, path: Sequence[complex], reach_px: float) -> None:
        """Take no more landmarks from around these places. In a bare room a large bob could outvote the rest."""
        self._path, self._path_reach_px = path, reach_px

    def stabilise(self, number: int, time_s: float, pixels: Pixels) -> StabilisedFrame:
        ratios = self._first_light / self._light(pixels)
        ratios.sort()
        self._gain = ratios[:, ratios.shape[1] // 2]
        # Green carries most of the brightness, and is there without converting anything.
        self._follow_camera(time_s, pixels[..., 1], float(self._gain[1]))
        return StabilisedFrame(number, time_s, pixels, self._pose, self._gain.reshape(3, 1, 1).copy())

    def has_strayed(self, share_of_picture: float) -> bool:
        """Whether the view or its light is now too far from the first to be brought back to it."""
        moved = abs(self._pose.seen(self._middle) - self._middle) + abs((self._pose.turn - 1) * self._middle) / 2
        too_far = moved > share_of_picture * 2 * min(self._middle.real, self._middle.imag)
        return too_far or not 1 / MOST_GAIN < self._gain[1] < MOST_GAIN

    def _aim_meter(self, pixels: Pixels) -> None:
        rows, columns = nearest_pixels(self._meter * self._pose.turn + self._pose.shift, pixels)
        self._meter_at, self._meter_shift = rows * pixels.shape[1] + columns, self._pose.shift

    def _light(self, pixels: Pixels) -> Plane:
        colours: Pixels = pixels.reshape(-1, 3).take(self._meter_at, axis=0)
        return np.asarray(np.add(colours.T, BLACK_LEVEL, dtype=np.float32, order="C"))

    def _follow_camera(self, time_s: float, grey: Pixels, gain: float) -> None:
        landmarks, step_s, self._latest_s = self._landmarks, max(time_s - self._latest_s, 0), time_s
        if landmarks is None or not landmarks.usable:
            if time_s - self._key_s > BARE_ROOM_RETRY_S:
                self._take_key(time_s, grey, gain)
        elif self._is_moving or landmarks.camera_has_moved(grey, gain / self._key_gain):
            gain_since_key = gain / self._key_gain
            pose, agreement = landmarks.locate(grey, gain_since_key, self._pose)
            self._is_moving = pose != self._pose
            self._reliability += min(step_s / RELIABILITY_MEMORY_S, MOST_SAY) * ((pose is not None) - self._reliability)
            if pose == self._pose:
                landmarks.remember_probes(grey, gain_since_key, self._pose)
            elif pose is not None and self._reliability > LEAST_RELIABILITY:
                self._pose = pose
                if abs(pose.shift - self._meter_shift) > 1:
                    self._aim_meter(grey)
            if (pose is None or agreement < ENOUGH_AGREEMENT) and time_s - self._key_s > SHORTEST_KEY_LIFE_S:
                self._take_key(time_s, grey, gain)

    def _take_key(self, time_s: float, grey: Pixels, gain: float) -> None:
        seen = [self._pose.seen(place) for place in self._path]
        excluded = (
            Box.around(seen, self._path_reach_px + PATCH_PX / 2, (grey.shape[1], grey.shape[0])) if seen else None
        )
        self._landmarks = Landmarks(np.ascontiguousarray(grey), self._pose, excluded)
        self._key_s, self._key_gain = time_s, gain


def _brightened(grey: Pixels, gain: float) -> Pixels:
    if gain == 1:
        return np.ascontiguousarray(grey)
    return np.minimum(grey * np.float32(gain) + 0.5, 255).astype(np.uint8)


class Landmarks:
    """Chosen in one key frame, whose own pose is known, anywhere but in the excluded box."""

    def __init__(self, grey: Pixels, pose: Pose, excluded: Box | None) -> None:
        self._grey, self._key_pose = grey, pose
        slope_y, slope_x = np.array(np.gradient(blurred(grey.astype(np.float32), 3)))
        xx, xy, yy = (blurred(product, PATCH_PX - 4) for product in (slope_x**2, slope_x * slope_y, slope_y**2))
        total = xx + yy
        # The Harris corner measure, in Noble's form: determinant over trace.
        corner = (xx * yy - xy**2) / (total + LEAST_TEXTURE)
        merit = np.where(total > LEAST_TEXTURE, corner + 0.05 * total, 0)
        if excluded:
            excluded.of(merit)[:] = 0
        rows, columns = _best_of_each_cell(merit)
        self._places = columns + 1j * rows
        self._middle, self._reach = complex(*grey.shape[::-1]) / 2, max(grey.shape) / 2
        self._arms = (self._places - self._middle) / self._reach
        self._fit = _MotionFit(self._arms, _informative_axes(*(product[rows, columns] for product in (xx, xy, yy))))
        self._step_px, self._agreed = 0.0, 0
        self._is_spread_out = lru_cache(maxsize=64)(self._are_spread_out)
        self._weight = np.ones(len(rows))
        self._most_agreed = FEWEST_LANDMARKS
        self.usable = self._spread_out(np.ones(len(rows), np.bool_))
        if self.usable:
            self._tiles, self._tile_shifts = _tiles(grey, self._places)
            self._choose_probes(slope_x + 1j * slope_y, rows, columns)
            self.remember_probes(grey, 1.0, pose)

    def camera_has_moved(self, grey: Pixels, gain: float) -> bool:
        """Whether the camera has moved since `remember_probes`, from a glance at a few pixels on steep edges."""
        change = grey[self._settled_at] * gain - self._settled
        slight = np.abs(change) < self._half_pixel_change
        motion = self._motion_from_change @ (change * slight)
        return bool(2 * np.count_nonzero(slight) < len(slight) or motion @ motion > NOTICED_MOTION_PX**2)

    def remember_probes(self, grey: Pixels, gain: float, pose: Pose) -> None:
        self._settled_at = nearest_pixels(self._moved(self._probes, pose), grey)
        self._settled = grey[self._settled_at] * gain

    def locate(self, grey: Pixels, gain: float, guess: Pose) -> tuple[Pose | None, float]:
        """The camera's pose, if enough landmarks agree on one, and how many do, as a share of the most yet."""
        expected = self._moved(self._places, guess)
        shift, twist, agree = self._motion(grey, gain, expected)
        self._agreed = int(np.count_nonzero(agree))
        self._most_agreed = max(self._most_agreed, self._agreed)
        share, self._step_px = self._agreed / self._most_agreed, abs(shift) + abs(twist) / 2
        if self._agreed < LEAST_AGREEING_SHARE * len(agree) or not self._spread_out(agree):
            return None, share
        self._weight += WEIGHT_RATE * (agree + 0.01 - self._weight)
        if self._step_px < NOTICED_MOTION_PX:
            return guess, share
        # Edges agree with any motion along themselves. Only those that it would cross tell of it.
        crossing = self._fit.squared_lengths(shift + twist * self._arms)
        if not self._spread_out(agree & (crossing > INFORMATIVE_SHARE**2 * crossing.max())):
            return guess, share
        key, twist = self._key_pose, twist / self._reach
        return Pose(guess.turn + twist * key.turn, guess.shift + shift + twist * (key.shift - self._middle)), share

    def _motion(self, grey: Pixels, gain: float, expected: Complexes) -> tuple[complex, complex, Mask]:
        """From tiles, which is several times quicker, unless the camera has outrun them."""
        if self._step_px < SMALL_STEP_PX:
            tiles, shifts = _tiles(grey, expected)
            flow = _optical_flow(
                self._tiles, _brightened(tiles, gain), self._places + self._tile_shifts, expected + shifts, 0
            )
            shift, twist, agree = self._fit.robust(flow[0], flow[1] * self._weight)
            if abs(shift) < SMALL_STEP_PX and np.count_nonzero(agree) > (1 + ENOUGH_AGREEMENT) / 2 * max(
                self._agreed, FEWEST_LANDMARKS
            ):
                return shift, twist, agree
        moves, is_found = _optical_flow(self._grey, _brightened(grey, gain), self._places, expected, PYRAMID_LEVELS)
        return self._fit.robust(moves, is_found * self._weight)

    def _moved(self, places: Complexes, pose: Pose) -> Complexes:
        return (places - self._key_pose.shift) * (pose.turn / self._key_pose.turn) + pose.shift

    def _spread_out(self, chosen: Mask) -> bool:
        return self._is_spread_out(chosen.tobytes())

    def _are_spread_out(self, chosen: bytes) -> bool:
        places = self._places[np.frombuffer(chosen, np.bool_)]
        if len(places) < FEWEST_LANDMARKS:
            return False
        across = np.sort((places * DIRECTIONS[:, None]).real, axis=1)
        outer = max(1, len(places) // 6)
        spreads = (across[:, -1 - outer] - across[:, outer]) / min(self._grey.shape)
        return bool(spreads.min() > LEAST_SPREAD_SHARE and spreads[0] > LEAST_SIDEWAYS_SPREAD_SHARE)

    def _choose_probes(self, slope: Complexes, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> None:
        steps = np.arange(-4, 5)
        patches = (columns + 1j * rows)[:, None] + (steps + 1j * steps[:, None]).ravel()
        order = np.argsort(-np.abs(slope[nearest_pixels(patches, self._grey)]), axis=1, kind="stable")
        self._probes = np.take_along_axis(patches, order[:, : 2 * PROBES_PER_LANDMARK : 2], axis=1).ravel()
        slopes = slope[nearest_pixels(self._probes, self._grey)].astype(np.complex128)
        arms = (self._probes - self._probes.mean()) / max(self._grey.shape)
        design = np.stack([slopes.real, slopes.imag, (slopes * arms.conj()).imag])
        normal = design @ design.T
        self._motion_from_change = np.linalg.solve(normal + 0.01 * np.trace(normal) * np.eye(3), design)
        self._half_pixel_change = np.abs(slopes) / 2 + 2


def nearest_pixels(places: Complexes, picture: Pixels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    rows = np.minimum(np.maximum(places.imag + 0.5, 0), picture.shape[0] - 1).astype(np.intp)
    return rows, np.minimum(np.maximum(places.real + 0.5, 0), picture.shape[1] - 1).astype(np.intp)


def _best_of_each_cell(merit: Plane) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    border = PATCH_PX // 2
    inner = merit[border:-border, border:-border]
    side = max(PATCH_PX, min(inner.shape) // CELLS_ALONG_SHORT_SIDE)
    down, across = inner.shape[0] // side, inner.shape[1] // side
    tiled = inner[: down * side, : across * side].reshape(down, side, across, side).swapaxes(1, 2)
    cells = tiled.reshape(down, across, side * side)
    cell_rows, cell_columns = np.nonzero(cells.max(axis=2))
    rows, columns = np.divmod(cells.argmax(axis=2)[cell_rows, cell_columns], side)
    rows, columns = border + cell_rows * side + rows, border + cell_columns * side + columns
    # A feature on the line between two cells is the best of both.
    places = columns + 1j * rows
    repeats = np.tril(np.abs(places[:, None] - places) < PATCH_PX * 0.7, -1).any(axis=1)
    return rows[~repeats], columns[~repeats]


def _informative_axes(xx: Plane, xy: Plane, yy: Plane) -> Complexes:
    """Two for each structure tensor, less its noise: a corner tells of any motion, an edge only of one across it."""
    strengths, axes = np.linalg.eigh(np.array([[xx, xy], [xy, yy]], np.float64).T)
    strengths = np.maximum(strengths - 0.08 * strengths[:, 1:] - LEAST_TEXTURE / 4, 0) / strengths[:, 1:]
    return np.asarray(((axes[:, 0] + 1j * axes[:, 1]) * np.sqrt(strengths)).T)


def _tiles(grey: Pixels, places: Complexes) -> tuple[Pixels, Complexes]:
    """The squares around the places, one below the other, and what to add to each place to find it in them."""
    shape = grey.shape[0] - TILE_PX + 1, grey.shape[1] - TILE_PX + 1, TILE_PX, TILE_PX
    squares = as_strided(grey, shape, grey.strides * 2)
    tops, lefts = nearest_pixels(places - TILE_PX // 2 * (1 + 1j), squares)
    shifts = 1j * (np.arange(0, TILE_PX * len(places), TILE_PX) - tops) - lefts
    return squares[tops, lefts].reshape(-1, TILE_PX), np.asarray(shifts, np.complex128)


def _optical_flow(
    before: Pixels, after: Pixels, places: Complexes, guesses: Complexes, levels: int
) -> tuple[Complexes, Pixels]:
    """How far each place has gone from its guess, and 1 where it was found at all."""
    points, status, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        _as_points(places),
        _as_points(guesses),
        winSize=(PATCH_PX, PATCH_PX),
        maxLevel=levels,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        minEigThreshold=1e-6,
    )
    return np.asarray(points, np.float32).view(np.complex64).ravel() - guesses, np.asarray(status, np.uint8).ravel()


def _as_points(places: Complexes) -> Plane:
    return places.astype(np.complex64).view(np.float32).reshape(-1, 2)


class _MotionFit:
    """Fits shift + twist · arm to the moves of landmarks, as far as each can tell along its two axes."""

    def __init__(self, arms: Complexes, axes: Complexes) -> None:
        self._onto_axes = axes.conj()
        self._design = (self._onto_axes * np.array([arms**0, 1j * arms**0, arms, 1j * arms])[:, None]).real
        self._normals = np.einsum("ian,jan->ijn", self._design, self._design)

    def squared_lengths(self, moves: Complexes) -> Floats:
        along = np.square((moves * self._onto_axes).real)
        return np.asarray(along[0] + along[1])

    def robust(self, moves: Complexes, weights: Floats) -> tuple[complex, complex, Mask]:
        """What most moves agree on, and which do: least squares with Tukey's biweight, ever more tightly."""
        seen, design = (moves * self._onto_axes).real, self._design.reshape(4, -1)
        middle = len(moves) // 2
        motion = np.array([np.sort(moves.real)[middle], np.sort(moves.imag)[middle], 0, 0])
        tolerances, few = list(AGREEMENT_PX), 0.1 * weights.sum()
        while tolerances:
            misses = np.square(seen - (motion @ design).reshape(2, -1))
            squared = misses[0] + misses[1]
            # A wide tolerance has nothing to add once nearly all agree within the next.
            while len(tolerances) > 1 and weights @ (squared > tolerances[1] ** 2 / 4) < few:
                del tolerances[0]
            robust = weights * np.square(np.maximum(1 - squared / tolerances.pop(0) ** 2, 0))
            motion = np.linalg.solve(self._normals @ robust + INERTIA, design @ (seen * robust).ravel())
        return complex(motion[0], motion[1]), complex(motion[2], motion[3]), robust > 0
