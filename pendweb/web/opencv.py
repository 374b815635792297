"""`import cv2` in the browser: the few functions that `vision` uses, over OpenCV.js.

OpenCV.js is the same C++ as opencv-python, but has a heap of its own and no garbage collector. So every call copies
its arrays in, copies its results out, and deletes what it made.
"""
# ruff: noqa: N802, N803

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

CONSTANTS = (
    "BORDER_REPLICATE",
    "DIST_L2",
    "INTER_LINEAR",
    "WARP_INVERSE_MAP",
)
DEPTHS = {"uint8": "8U", "int32": "32S", "float32": "32F", "float64": "64F"}


class OpenCV:
    """Stands in for the module `cv2`, with its names."""

    # OpenCV.js does not export these under the same names.
    TERM_CRITERIA_COUNT, TERM_CRITERIA_EPS, OPTFLOW_USE_INITIAL_FLOW = 1, 2, 4

    def __init__(self, cv: Any) -> None:
        self._cv = cv
        self._new_mat, self._new_size = cv.Mat.new, cv.Size.new
        self._types = {
            (np.dtype(name), channels): getattr(cv, f"CV_{depth}C{channels}")
            for name, depth in DEPTHS.items()
            for channels in (1, 2, 3, 4)
        }
        for name in CONSTANTS:
            setattr(self, name, getattr(cv, name))

    def blur(self, source: Array, size: tuple[int, int]) -> Array:
        with self._mats(source, None) as (given, result):
            self._cv.blur(given, result, self._new_size(*size))
            return _copied(result, source.shape, source.dtype)

    def dilate(self, source: Array, kernel: Array) -> Array:
        with self._mats(source, None, kernel) as mats:
            self._cv.dilate(*mats)
            return _copied(mats[1], source.shape, source.dtype)

    def distanceTransform(self, mask: Array, metric: int, mask_size: int) -> Array:
        with self._mats(mask, None) as (given, result):
            self._cv.distanceTransform(given, result, metric, mask_size)
            return _copied(result, mask.shape, np.dtype(np.float32))

    def resize(self, source: Array, size: tuple[int, int], *, interpolation: int) -> Array:
        with self._mats(source, None) as (given, result):
            self._cv.resize(given, result, self._new_size(*size), 0, 0, interpolation)
            return _copied(result, (size[1], size[0], *source.shape[2:]), source.dtype)

    def warpAffine(self, source: Array, matrix: Array, size: tuple[int, int], *, flags: int, borderMode: int) -> Array:
        with self._mats(source, None, matrix) as mats:
            self._cv.warpAffine(*mats, self._new_size(*size), flags, borderMode)
            return _copied(mats[1], (size[1], size[0], *source.shape[2:]), source.dtype)

    def connectedComponents(self, mask: Array) -> tuple[int, Array]:
        with self._mats(mask, None) as (given, labels):
            return self._cv.connectedComponents(given, labels), _copied(labels, mask.shape, np.dtype(np.int32))

    def calcOpticalFlowPyrLK(
        self,
        before: Array,
        after: Array,
        points: Array,
        guesses: Array,
        *,
        winSize: tuple[int, int],
        maxLevel: int,
        criteria: tuple[int, int, float],
        flags: int,
        minEigThreshold: float,
    ) -> tuple[Array, Array, Array]:
        count = len(points)
        with self._mats(before, after, points.reshape(-1, 1, 2), guesses.reshape(-1, 1, 2), None, None) as mats:
            size, stop = self._new_size(*winSize), self._cv.TermCriteria.new(*criteria)
            self._cv.calcOpticalFlowPyrLK(*mats, size, maxLevel, stop, flags, minEigThreshold)
            return (
                _copied(mats[3], points.shape, points.dtype),
                _copied(mats[4], (count, 1), np.dtype(np.uint8)),
                _copied(mats[5], (count, 1), points.dtype),
            )

    @contextmanager
    def _mats(self, *arrays: Array | None) -> Iterator[list[Any]]:
        """A Mat with a copy of each array, and an empty one for each None."""
        mats: list[Any] = []
        try:
            for array in arrays:
                if array is None:
                    mats.append(self._new_mat())
                    continue
                channels = array.shape[2] if array.ndim == 3 else 1
                mats.append(self._new_mat(*array.shape[:2], self._types[array.dtype, channels]))
                mats[-1].data.assign(np.ascontiguousarray(array).reshape(-1).view(np.uint8))
            yield mats
        finally:
            for mat in mats:
                mat.delete()


def _copied(mat: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    array = np.empty(shape, dtype)
    mat.data.assign_to(array.reshape(-1).view(np.uint8))
    return array


def install(cv: Any) -> None:
    """Make `import cv2` give an adapter over the loaded OpenCV.js module."""
    modules: dict[str, Any] = sys.modules
    modules["cv2"] = OpenCV(cv)
