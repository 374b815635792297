"""`import cv2` in the browser: the few functions that `vision` uses, over OpenCV.js.

OpenCV.js is the same C++ as opencv-python, but has a heap of its own and no garbage collector. So every call copies
its arrays in and its results out. Crossing to JavaScript costs more than the work on a small picture does, so each
function keeps its few Mats from one call to the next.
"""
# ruff: noqa: N802, N803

import sys
from functools import lru_cache
from types import SimpleNamespace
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
    error = Exception  # what C++ throws arrives as any JavaScript error does

    def __init__(self, cv: Any) -> None:
        self._cv = cv
        self._new_mat = cv.Mat.new
        self._kept: dict[tuple[str, int], tuple[Any, object]] = {}
        self._new_size, self._new_stop = lru_cache(cv.Size.new), lru_cache(cv.TermCriteria.new)
        self._types = {
            (np.dtype(name), channels): getattr(cv, f"CV_{depth}C{channels}")
            for name, depth in DEPTHS.items()
            for channels in (1, 2, 3, 4)
        }
        for name in CONSTANTS:
            setattr(self, name, getattr(cv, name))

    def blur(self, source: Array, size: tuple[int, int]) -> Array:
        given, result = self._mats("blur", source, None)
        self._cv.blur(given, result, self._new_size(*size))
        return _copied(result, source.shape, source.dtype)

    def dilate(self, source: Array, kernel: Array) -> Array:
        mats = self._mats("dilate", source, None, kernel)
        self._cv.dilate(*mats)
        return _copied(mats[1], source.shape, source.dtype)

    def distanceTransform(self, mask: Array, metric: int, mask_size: int) -> Array:
        given, result = self._mats("distanceTransform", mask, None)
        self._cv.distanceTransform(given, result, metric, mask_size)
        return _copied(result, mask.shape, np.dtype(np.float32))

    def resize(self, source: Array, size: tuple[int, int], *, interpolation: int) -> Array:
        given, result = self._mats("resize", source, None)
        self._cv.resize(given, result, self._new_size(*size), 0, 0, interpolation)
        return _copied(result, (size[1], size[0], *source.shape[2:]), source.dtype)

    def warpAffine(self, source: Array, matrix: Array, size: tuple[int, int], *, flags: int, borderMode: int) -> Array:
        mats = self._mats("warpAffine", source, None, matrix)
        self._cv.warpAffine(*mats, self._new_size(*size), flags, borderMode)
        return _copied(mats[1], (size[1], size[0], *source.shape[2:]), source.dtype)

    def connectedComponents(self, mask: Array) -> tuple[int, Array]:
        given, labels = self._mats("connectedComponents", mask, None)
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
        mats = self._mats(
            "calcOpticalFlowPyrLK", before, after, points.reshape(-1, 1, 2), guesses.reshape(-1, 1, 2), None, None
        )
        size, stop = self._new_size(*winSize), self._new_stop(*criteria)
        self._cv.calcOpticalFlowPyrLK(*mats, size, maxLevel, stop, flags, minEigThreshold)
        return (
            _copied(mats[3], points.shape, points.dtype),
            _copied(mats[4], (count, 1), np.dtype(np.uint8)),
            _copied(mats[5], (count, 1), points.dtype),
        )

    def QRCodeDetector(self) -> SimpleNamespace:
        return self._qr_detector(self._cv.QRCodeDetector.new())

    def QRCodeDetectorAruco(self) -> SimpleNamespace:
        return self._qr_detector(self._cv.QRCodeDetectorAruco.new())

    def _qr_detector(self, detector: Any) -> SimpleNamespace:
        """It gives the text, but not the corners."""
        return SimpleNamespace(detectAndDecode=lambda grey: (detector.detectAndDecode(*self._mats("qr", grey)),))

    def _mats(self, function: str, *arrays: Array | None) -> list[Any]:
        """A Mat with a copy of each array, and for each None one that OpenCV sizes itself."""
        mats = []
        for index, array in enumerate(arrays):
            mat, layout = self._kept.get((function, index)) or (self._new_mat(), None)
            if array is not None:
                if layout != (array.shape, array.dtype):
                    layout = array.shape, array.dtype
                    mat.create(*array.shape[:2], self._types[array.dtype, array.shape[2] if array.ndim == 3 else 1])
                mat.data.assign(np.ascontiguousarray(array).reshape(-1).view(np.uint8))
            self._kept[function, index] = mat, layout
            mats.append(mat)
        return mats


def _copied(mat: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    array = np.empty(shape, dtype)
    mat.data.assign_to(array.reshape(-1).view(np.uint8))
    return array


def install(cv: Any) -> None:
    """Make `import cv2` give an adapter over the loaded OpenCV.js module."""
    modules: dict[str, Any] = sys.modules
    modules["cv2"] = OpenCV(cv)
