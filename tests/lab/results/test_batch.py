import csv
from dataclasses import replace

import pytest
from pendweb.lab.results import measure_run
from pendweb.lab.results.batch import Batch
from pytest import approx

from pendweb.analysis.setup import Setup
from pendweb.formats.csv_out import csv_bytes
from pendweb.formats.report import report_html
from pendweb.records import Refusal
from tests.tracks import G_M_S2, film_of, tracked

NAME = "=Ana & <b>Rui.mp4"


@pytest.fixture(scope="module")
def batch():
    run = measure_run(tracked(film_of(length_m=0.5, duration_s=15)), NAME, Setup())
    return Batch(Setup()).plus(NAME, run).plus("empty.mp4", Refusal("video-empty"))


def rows_of(batch):
    return list(csv.DictReader(csv_bytes(*batch.csv_table()).decode("utf-8-sig").splitlines()))


def test_without_a_length_each_file_gets_the_one_that_its_period_implies(batch):
    measured, refused = rows_of(batch)
    assert float(measured["implied_length_m"]) == approx(0.5, rel=1e-3)
    assert "g (m/s²)" not in batch.table().header
    assert (refused["period_s"], "empty" in refused["remarks"]) == ("", True)


def test_a_length_typed_afterwards_gives_g_and_a_speed_spoils_no_finished_run(batch):
    later = replace(batch, setup=Setup(length_m=0.5, slowed=4))
    assert float(rows_of(later)[0]["g_m_s2"]) == approx(G_M_S2, rel=1e-3)
    assert "50.00 ±\N{NO-BREAK SPACE}0.10 cm" in later.note


def test_a_files_name_stays_text_in_the_spreadsheet_and_on_paper(batch):
    assert rows_of(batch)[0]["file"] == f"'{NAME}"
    report = report_html(batch.report()).decode()
    assert "=Ana &amp; &lt;b&gt;Rui.mp4" in report
    assert report.count("This file is empty") == 1
