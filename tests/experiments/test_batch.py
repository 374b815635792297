import csv

import pytest
from pytest import approx

from pendweb.experiments.batch import Batch
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.run import Run
from pendweb.formats.csv_out import csv_bytes
from pendweb.formats.report import report_html
from pendweb.records import Refusal
from pendweb.slices import finish
from tests.tracks import film_of, tracked

NAME = "=Ana & <b>Rui.mp4"


@pytest.fixture(scope="module")
def batch():
    simple, run = experiment_of("simple"), Run(recording=tracked(film_of(length_m=0.5, duration_s=15)))
    return Batch(simple, ((NAME, finish(simple.analyse(run))), ("empty.mp4", Refusal("video-empty"))))


def rows_of(batch):
    return list(csv.DictReader(csv_bytes(*batch.csv_table()).decode("utf-8-sig").splitlines()))


def test_without_a_length_each_file_gets_the_one_that_its_period_implies(batch):
    measured, refused = rows_of(batch)
    assert float(measured["implied_length_m"]) == approx(0.5, rel=1e-3)
    assert "g (m/s²)" not in batch.table().header
    assert (refused["period_s"], "empty" in refused["remarks"]) == ("", True)


def test_a_files_name_stays_text_in_the_spreadsheet_and_on_paper(batch):
    assert rows_of(batch)[0]["file"] == f"'{NAME}"
    report = report_html(batch.report()).decode()
    assert "=Ana &amp; &lt;b&gt;Rui.mp4" in report
    assert report.count("This file is empty") == 1
