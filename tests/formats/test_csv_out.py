import csv
import io
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pendweb.formats.csv_out import csv_bytes


def cells(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_decimal_commas_come_with_semicolons_and_gaps_stay_empty():
    rows = [(0.5, -1.25), (1, math.nan), (None, 1e-9)]
    assert csv_bytes(("t_s", "a"), rows) == b"t_s,a\r\n0.5,-1.25\r\n1,\r\n,1e-09\r\n"
    assert csv_bytes(("t_s", "a"), rows, ",") == b"t_s;a\r\n0,5;-1,25\r\n1;\r\n;1e-09\r\n"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_a_name_never_becomes_a_formula(name):
    assert cells(csv_bytes((name,), [(name,)])) == [["'" + name]] * 2


def test_accents_get_the_mark_that_excel_needs():
    assert csv_bytes(("Pêndulo",), []).startswith(b"\xef\xbb\xbf")


@given(st.text(st.characters(codec="utf-8")), st.floats(-1e300, 1e300), st.sampled_from(".,"))
def test_text_and_numbers_read_back(text, value, mark):
    _, (read_text, read_value) = cells(csv_bytes(("a", "b"), [(text, value)], mark), ";" if mark == "," else ",")
    assert read_text in (text, "'" + text)
    assert float(read_value.replace(mark, ".")) == pytest.approx(value, rel=1e-14)
