import contextlib
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pendweb.analysis.setup import Setup
from pendweb.formats.setup_file import KEYS, read_setup
from pendweb.records import Refusal
from pendweb.words import explain

TEXT = '# Pêndulo\r\nversion = 1\r\nlength_m = 0.458\r\nshape = "rod"\r\nlatitude_deg = -10.88\r\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_set_up_reads_the_same_however_notepad_saved_it(encoding):
    assert read_setup(TEXT.encode(encoding)) == Setup(length_m=0.458, shape="rod", latitude_rad=math.radians(-10.88))


def test_a_set_up_typed_in_a_word_processor_reads_like_a_plain_one():
    typed = "length_m =\N{NO-BREAK SPACE}0.458\rshape = “Rod”\rlatitude_deg = \N{EN DASH}10.88\r"
    assert read_setup(typed.encode()) == read_setup(TEXT.encode())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"lenght_m = 1", "Did you mean length_m?"),
        (b"length_cm = 100", "Did you mean length_m?"),
        (b"[colour]\nred = 1", "The keys are: shape"),
        (b"length_m = 0,5", "line 1"),
        (b'length_m = "1 m"', "length_m must be a number"),
        (b"length_m = nan", "length_m must be a number"),
        (b"latitude_deg = 100", "from −90 to 90"),
        (b"shape = [1]", "ball"),
        (b"version = 2", "version"),
        (b"\x89PNG\0\0", "text file"),
    ],
)
def test_a_bad_set_up_is_refused_with_its_cause(data, words):
    with pytest.raises(Refusal) as refusal:
        read_setup(data)
    assert words in explain(refusal.value)


@given(st.sampled_from(KEYS), st.text(max_size=12) | st.floats().map(str) | st.integers().map(str))
def test_any_value_gives_a_set_up_or_a_refusal(key, value):
    with contextlib.suppress(Refusal):
        assert isinstance(read_setup(f"{key} = {value}".encode()), Setup)
