import json
import math
import re
from pathlib import Path

import pytest
from pytest import approx

from pendweb.cli.main import main
from tests.real_files import TABLES, needs_tables

NOTEBOOK = Path(__file__).parents[1] / "formats" / "notebook" / "version-1.json"


@pytest.fixture
def table(tmp_path):
    rows = (f"{cm};{10 * math.tau * math.sqrt(cm / 980):.4f}\n".replace(".", ",") for cm in (20, 40, 60, 80, 100))
    (tmp_path / "lab.csv").write_text("length;time\n" + "".join(rows) + "120;19\n")
    return tmp_path / "lab.csv"


@pytest.fixture
def series(capsys):
    def as_json(*arguments):
        assert main(["series", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return as_json


def test_the_json_holds_both_fits_the_exponent_and_the_warnings(series, table):
    result = series(table, "--swings", 10, "--leave-out", 6)
    assert result["g_m_s2"]["value"] == approx(9.8, rel=1e-4)
    assert result["exponent"]["value"] == approx(0.5, rel=1e-4)
    assert result["with_offset"]["g_m_s2"]["value"] == approx(9.8, rel=1e-4)
    assert result["with_offset"]["offset_m"]["value"] == approx(0, abs=1e-4)
    assert [warning["code"] for warning in result["warnings"]] == ["series-assumed-unit"]


def test_people_get_the_reading_the_results_a_report_and_a_table_that_reads_back(series, table, tmp_path, capsys):
    report, rows = tmp_path / "report.html", tmp_path / "rows.csv"
    options = ["--swings", "10", "--length-unit", "cm", "--leave-out", "6", "--report", report, "--csv", rows]
    options.append("--decimal-comma")
    assert main(["series", *map(str, [table, *options])]) == 0
    printed = capsys.readouterr().out
    assert ("decimal commas" in printed, "9.800 ± " in printed, "Warning" in printed) == (True, True, False)
    assert report.read_text(encoding="utf-8").count("<figure") == 5
    assert re.search(r"Saved on \d{4}-\d\d-\d\d", report.read_text(encoding="utf-8"))
    assert rows.read_text().splitlines()[1].startswith("1;0,2;0,001;")
    assert series(rows)["g_m_s2"]["value"] == approx(9.8, rel=1e-4)


def test_a_notebook_gives_the_series_that_the_page_shows(series):
    result = series(NOTEBOOK, "--series", "")
    assert [row["left_out"] for row in result["rows"]] == [False, True, False]
    assert result["g_m_s2"]["value"] == approx(math.tau**2 * 0.99 / 1.995**2, rel=2e-3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "(--swings): 10 would fit"),
        (["--swings", "10", "--leave-out", "7"], "no row 7"),
        (["--swings", "10", "--against", "mass"], "and the mass"),
    ],
)
def test_a_failure_is_one_line_that_names_the_file_and_the_cause(table, capsys, options, cause):
    assert main(["series", str(table), *options]) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n"), "lab.csv" in printed.err) == ("", 1, True)
    assert cause in printed.err


@pytest.mark.parametrize("rows", ["20,9\n40,12.7\n60,51.5\n80,18\n100,20.1", "20,9,9.1\n40,12.7,12.6\n60,15.5,55.1"])
def test_a_mistyped_time_is_pointed_out_and_does_not_pass_as_bad_timing(series, tmp_path, rows):
    (tmp_path / "lab.csv").write_text("L (cm),t (s),t (s)\n" + rows)
    warnings = {
        warning["code"]: warning["message"] for warning in series(tmp_path / "lab.csv", "--swings", 10)["warnings"]
    }
    assert "60 cm" in warnings["series-scatter"]


@pytest.mark.parametrize("option", ["--csv", "--report"])
def test_the_table_is_never_overwritten(table, option):
    before = table.read_bytes()
    with pytest.raises(SystemExit) as stop:
        main(["series", str(table), "--swings", "10", option, str(table)])
    assert (stop.value.code, table.read_bytes()) == (2, before)


@needs_tables
@pytest.mark.parametrize(
    ("name", "options", "g_m_s2", "exponent"),
    [
        ("series-five-swings.csv", ["--swings", 5], 8.95, 0.488),
        ("series-half-periods.csv", ["--swings", 0.5], 9.17, 0.493),
        ("series-length-period.txt", [], 9.18, None),
    ],
)
def test_a_real_series_gives_its_listed_values(series, name, options, g_m_s2, exponent):
    result = series(TABLES / name, *options)
    assert result["g_m_s2"]["value"] == approx(g_m_s2, rel=0.01)
    if exponent:
        assert result["exponent"]["value"] == approx(exponent, abs=0.005)
    else:
        assert "series-wrong-unit" in [warning["code"] for warning in result["warnings"]]
