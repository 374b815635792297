import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pendweb.records import Refusal
from pendweb.vision import check_limits, resized, working_size
from pendweb.vision.frames import Box, median_picture
from pendweb.vision.size import MOST_WORKING_PIXELS


@pytest.mark.parametrize("count", [1, 3, 7, 9])
def test_the_median_picture_is_numpys(count):
    pictures = np.random.default_rng(count).integers(0, 256, (count, 3, 6, 5), dtype=np.uint8)
    assert (median_picture(list(pictures)) == np.median(pictures, axis=0)).all()


@pytest.mark.parametrize("size_px", [(640, 480), (1280, 720), (1920, 1080), (1281, 1025), (3840, 2160)])
def test_reducing_a_picture_keeps_a_small_spot_where_it_was(size_px):
    (width, height), small_size = size_px, working_size(*size_px)
    spot, scale = complex(0.613 * width, 0.381 * height), np.divide(size_px, small_size)
    distances = np.abs(np.arange(width) + 1j * np.arange(height)[:, None] - spot)
    small = resized((255 * np.clip(1.5 * scale[0] - distances, 0, 1)).astype(np.uint8), small_size)
    centroid = [np.average(along, weights=small) for along in np.indices(small.shape)[::-1]]
    assert centroid == approx((np.array([spot.real, spot.imag]) + 0.5) / scale - 0.5, abs=0.05)
    assert small.size <= MOST_WORKING_PIXELS


@given(place=st.complex_numbers(max_magnitude=500), reach=st.floats(0, 300), stride=st.integers(1, 5))
def test_a_box_is_never_empty_and_never_beyond_the_picture(place, reach, stride):
    box = Box.around([place], reach, (64, 48), stride)
    assert box.of(np.zeros((48, 64))).shape == (len(box.y), len(box.x))
    assert box.places.size > 0


def test_8k_and_two_hours_are_the_limits():
    check_limits(7680, 4320, 7200)
    with pytest.raises(Refusal, match="video-too-large"):
        check_limits(10240, 4320, 1)
    with pytest.raises(Refusal, match="video-too-long"):
        check_limits(640, 480, 7201)
