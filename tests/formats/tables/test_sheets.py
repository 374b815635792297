"""From bytes to columns."""

import contextlib
import datetime

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pendweb.formats.file_kinds import kind_of_data
from pendweb.formats.tables import TableOptions, read_recording, read_sheet
from pendweb.formats.tables.headings import read_heading
from pendweb.formats.tables.series.timings import series_in
from pendweb.records import Refusal
from pendweb.words import explain
from tests.formats.tables.made_up import TIME_S, X_M, Y_UP_M, open_document, text, tracker_project, workbook, zipped

CLEAN = text("t,x,y", TIME_S, X_M, Y_UP_M)
PROJECT = tracker_project(range(120), 300 + 500 * X_M, 100 - 500 * Y_UP_M, frame_ms=40)


def values(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return [column.values.tolist() for column in read_sheet("data", data, TableOptions(**options)).columns]


@given(
    rows=st.lists(st.tuples(*[st.floats(-999, 999)] * 3), min_size=3, max_size=12),
    dialect=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|."]),
    digits=st.sampled_from([".2f", ".5f", ".4E"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    title=st.sampled_from(["", "Pêndulo", "# Exported 2024-11-09", "Run 3 of 12", "sep=;"]),
)
def test_numbers_come_back_from_any_dialect(rows, dialect, digits, encoding, end, title):
    separator, mark = dialect
    header = title + end + separator.join(["t", "x", "y"])
    columns = list(zip(*rows, strict=True))
    data = text(header, *columns, separator=separator, mark=mark, digits=digits, end=end).encode(encoding)
    assert values(data) == [[float(format(value, digits)) for value in column] for column in columns]
    assert [column.role for column in read_sheet("data", data).columns] == ["time", "x", "y"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("999.5|1,000|1,234.5", [999.5, 1000, 1234.5]),
        ("999,5|1.000|1.234.567", [999.5, 1000, 1234567]),
        ("0,967|1,000|1,033", [0.967, 1, 1.033]),
        ("0.98|1,02|1,020", [0.98, 1.02, 1.02]),
        ("1 234,5|1'000|１２", [1234.5, 1000, 12]),
        ("−1.5|(2.5)|3.5-", [-1.5, -2.5, -3.5]),
        ("50 cm|1 m|75cm", [50, 100, 75]),
        ("1.2 ± 0.1|'1.3|1.4", [1.2, 1.3, 1.4]),
        ("0:00:00:03|0:00:01:50|0:01:02:00", [0.03, 1.5, 62]),
        ("00:59.5|01:00.25|1:00:00.0", [59.5, 60.25, 3600]),
        ("1|#DIV/0!|inf|n/a|2", [1, np.nan, np.nan, np.nan, 2]),
    ],
)
def test_cells_are_read_as_a_person_would(cells, expected):
    table = "row\tvalue\n" + "".join(f"{row}\t{cell}\n" for row, cell in enumerate(cells.split("|")))
    assert_allclose(values(table)[1], expected)


def test_a_comma_that_may_group_thousands_is_asked_about():
    table = "t\tx\n1\t1,234\n2\t1,250\n3\t1,262\n"
    with pytest.raises(Refusal, match="table-ambiguous-number") as refused:
        values(table)
    assert "1,234" in explain(refused.value)
    assert values(table, decimal_mark=",")[1] == [1.234, 1.25, 1.262]
    assert values(table, decimal_mark=".")[1] == [1234, 1250, 1262]


@pytest.mark.parametrize(
    ("written", "owner", "role", "unit"),
    [
        ("Angle (rad) Run #1", "Run #1", "angle", "rad"),
        ("Data Set 1:Time(s)", "Data Set 1", "time", "s"),
        ("VideoAnalysis: X Velocity", "VideoAnalysis", "velocity", None),
        ("bob/0/X", "bob", "x", None),
        ("Time (ms)", "", "time", "ms"),
        ("t / s", "", "time", "s"),
        ("angle_deg", "", "angle", "deg"),
        ("ÂNGULO [°]", "", "angle", "deg"),
        ("Î¸r", "", "angle", None),
        ("Länge in cm", "", "length", "cm"),
        ("Gyroscope x (rad/s)", "", "spin", "rad/s"),
        ("Absolute acceleration (m/s^2)", "", "magnitude", "m/s²"),
        ("period uncertainty (s)", "", "uncertainty", "s"),
        ("Length (± 0.1 cm)", "", "length", "cm"),
    ],
)
def test_a_heading_tells_owner_quantity_and_unit(written, owner, role, unit):
    heading = read_heading(written)
    assert (heading.owner, heading.role, heading.unit and heading.unit.symbol) == (owner, role, unit)


@pytest.mark.parametrize(
    "data",
    [
        text("t,x,y", TIME_S, X_M, Y_UP_M, mark=",").encode(),
        "".join(f'"{line}";;\n' for line in CLEAN.splitlines()).encode(),
        ("Length,0.42,m\nRate,25,30\n\n" + CLEAN + "Mean,n/a,n/a\n").encode(),
        (
            "```\n| t | x | y |\n|---|---|---|\n"
            + text("", TIME_S, X_M, Y_UP_M, separator=" | ").replace("\n", " |\n| ").join(["| ", ""])
        ).encode(),
        text("Time (s)   X (m)   Y (m)", TIME_S, X_M, Y_UP_M, separator=" ", digits="12.6f").encode(),
        zipped({"meta/time.csv": "a,b\n1,2\n" * 999, "Autocorrelation.csv": CLEAN * 2, "Raw Data.csv": CLEAN}),
        workbook(
            Notes=[["nothing here"]], Data=[["Lab 3"], [], ["t", "x", "y"], *zip(TIME_S, X_M, Y_UP_M, strict=True)]
        ),
        workbook(Data=[[line] for line in CLEAN.splitlines()]),
        open_document([["t", "x", "y"], *zip(TIME_S, X_M, Y_UP_M, strict=True)]),
        workbook(
            Data=[["Name", "Time (s)"], *[["key", 0.5]] * 3, ["t", "x", "y"], *zip(TIME_S, X_M, Y_UP_M, strict=True)]
        ),
        "".join(f"t:{t} x: {x:.6f}, y={y:.6f}\n" for t, x, y in zip(TIME_S, X_M, Y_UP_M, strict=True)).encode(),
        "".join(f">t: {t} s\n>x:{x:.6f}\n>y:{y:.6f}\n" for t, x, y in zip(TIME_S, X_M, Y_UP_M, strict=True)).encode(),
        ("t x y\n" + "".join(f"{t}\t{x:.6f} {y:.6f}\n" for t, x, y in zip(TIME_S, X_M, Y_UP_M, strict=True))).encode(),
        PROJECT,
        zipped({"videos/swing.mp4": b"\0" * 99, "swing.trk": PROJECT}),
    ],
    ids=[
        *("commas twice", "in one cell", "notes", "markdown", "aligned", "zip", "xlsx", "csv in xlsx", "ods"),
        *("below notes", "serial", "one a line", "tabs and spaces", "trk", "trz"),
    ],
)
def test_every_container_gives_the_same_columns(data):
    assert [column.role for column in read_sheet("data", data).columns] == ["time", "x", "y"]
    assert_allclose(values(data), [TIME_S, X_M, Y_UP_M], atol=1e-6)


def test_a_tracker_project_applies_its_step_size_and_turned_axes():
    data = tracker_project([10, 12, 14], [800, 300, 300], [100, 100, -400], frame_ms=20, axes_deg=90)
    assert_allclose(values(data), [[0, 0.04, 0.08], [0, 0, 1], [-1, 0, 0]], atol=1e-12)


def test_a_workbook_gives_clock_times_in_seconds_and_no_number_for_a_date():
    rows = [["t", "x"], *([datetime.timedelta(seconds=1.5 * row), row] for row in range(4))]
    rows[3][1] = datetime.date(2024, 5, 1)
    assert_allclose(values(workbook(Data=rows)), [[0, 1.5, 3, 4.5], [0, 1, np.nan, 3]])


def test_objects_keep_their_names_side_by_side_or_one_below_the_other():
    beside = "#multi:\n;A;;B;;\nt;x;y;x;y;\n0,0;1;2;3;4\n0,1;1;2;3;4\n"
    below = "#Kinovea\n#T X Y\n\n# A\n0.0 1,5 2,5\n0.1 1,5 2,5\n0.2 1,5 2,5\n\n# B\n0.0 3,5 4,5\n0.1 3,5 4,5\n"
    assert [column.owner for column in read_sheet("data", beside.encode()).columns] == ["", "A", "A", "B", "B"]
    assert [column.owner for column in read_sheet("data", below.encode()).columns] == [*"AAABBB"]
    assert_allclose(values(below)[4], [3.5, 3.5, np.nan])


def test_a_number_that_was_cut_in_two_is_left_out_with_a_warning():
    sheet = read_sheet("data", b"t,x,y\n0,1.25,2\n1,1.25,2\n2,1.25,2\n3,1.2")
    assert_allclose(sheet.columns[1].values, [1.25, 1.25, 1.25, np.nan])
    assert [caution.code for caution in sheet.cautions] == ["table-cut-short"]


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b"", "file-empty"),
        (lambda: b"\xef\xbb\xbf \r\n", "file-empty"),
        (lambda: np.random.default_rng(1).bytes(5000), "file-not-a-table"),
        (lambda: b"\0" * 5000, "file-not-a-table"),
        (lambda: b"t,x,y\n", "table-no-numbers"),
        (lambda: zipped({"Raw Data.csv": CLEAN})[:-40], "file-damaged"),
        (lambda: PROJECT[:-500], "file-damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(500), "file-damaged"),
        (
            lambda: tracker_project([0, 1], [0, 1], [0, 1], frame_ms=1, prolog='<!DOCTYPE a [<!ENTITY b "c">]>'),
            "file-xml-entities",
        ),
        (lambda: zipped({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "file-xml-entities"),
        (lambda: zipped({"Raw Data.csv": bytes(100_000_001)}), "file-too-large"),
        (lambda: workbook(Data=[[1], [None] * 16_000 + [2]]), "table-too-wide"),
        (lambda: open_document([[1.0] * 90], repeated=1_000_000), "table-too-wide"),
        (lambda: b"t,x\n" + b"1,2\n" * 2_000_001, "table-too-long"),
        (lambda: b"1," * 600, "table-too-wide"),
        (lambda: b"t,x\n0,000,12\n0,033,12,5\n0,067,13\n0,100,14\n", "table-commas-twice"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(make, code):
    with pytest.raises(Refusal, match=code) as refused:
        read_sheet("mine.dat", make())
    assert "mine.dat" in explain(refused.value)


SOUND_FILES = [CLEAN.encode(), PROJECT, zipped({"a.csv": CLEAN}), workbook(Data=[["L", "T"], [1, 2], [0.25, 1]])]
PIECES = ["t", "x", "y", "θ", "L (cm)", "T", "ax", *',;\t "\n\n\n.-', "0", "1", "23", "1e400", "1,000", "1:02", "nan"]


@st.composite
def damaged_files(draw):
    data = draw(st.sampled_from(SOUND_FILES))
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 200)) :]


@given(st.binary() | damaged_files() | st.lists(st.sampled_from(PIECES), max_size=150).map("".join).map(str.encode))
@example(b"t,x\n" + b"1,1\n" * 20)
def test_any_bytes_give_a_result_or_a_refusal_in_words(data):
    assert kind_of_data("data", data) in ("notebook", "series", "recording", "binary")
    with contextlib.suppress(Refusal):
        assert all(timing.period_s > 0 for timing in series_in(read_sheet("data", data)).timings)
    try:
        recording, _ = read_recording("data", data)
    except Refusal as refusal:
        message = explain(refusal)
    else:
        message = "data" if np.all(np.diff(recording.time_s) > 0) else "times that do not rise"
    assert "data" in message


@pytest.mark.parametrize(("wanted", "number"), [("T", 4), ("t (s)", 3), ("T (s)", 4), ("LENGTH", 1), ("3", 3)])
def test_a_column_is_chosen_by_its_number_or_its_exact_name_first(wanted, number):
    sheet = read_sheet("rows.csv", b"length,3,t (s),T (s)\n25,9.9,10.0,1.00\n50,14.1,14.2,1.42\n99,19.9,20.0,2.00\n")
    assert sheet.column(wanted).number == number


def test_a_file_is_known_by_its_content():
    assert kind_of_data("download", b"\0\0\0\x18ftypmp42" + np.random.default_rng(1).bytes(3001)) == "binary"
    assert kind_of_data("a.csv", f"The free swing\n{CLEAN}".encode()) == "recording"
    assert kind_of_data("a.txt", CLEAN.encode()) == "recording"
    assert kind_of_data("a.txt", b"length,time\n20,9.0\n40,12.7\n") == "series"
    assert kind_of_data("a.txt", b'{"format": "pendweb-notebook"}') == "notebook"
