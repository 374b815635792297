"""Other people's tables in the page: picked, dropped and pasted."""

import math

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.e2e.driver import control, drop_file, part, value_of
from tests.formats.tables.made_up import text, tracker_project, workbook, zipped

TIME_S = np.arange(300) / 25
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def swing(period_s):
    """Each table has a period of its own, so that no earlier result can pass for it."""
    angle_rad = 0.2 * np.cos(math.tau * TIME_S / period_s)
    return np.round(np.sin(angle_rad), 4), np.round(-np.cos(angle_rad), 4)


def test_tables_are_picked_dropped_pasted_asked_about_and_refused(open_page):
    page = open_page()
    status = page.get_by_test_id("status")

    def pick(name, data):
        page.get_by_test_id("file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})

    def expect_period(period_s):
        expect(page.get_by_test_id("period")).to_contain_text(f"{period_s:.3f}"[:4])
        expect(status).to_have_attribute("data-state", "done")
        assert value_of(page, "period") == approx(period_s, rel=1e-4)

    pick("tracker.txt", text("masa A\nt\tx\ty", TIME_S, *swing(1.105), separator="\t", mark=",").encode("utf-16"))
    expect_period(1.105)
    expect(part(page, "table-summary")).to_contain_text("of text, with tabs between cells and decimal commas")
    control(page, "table-correct").click()
    control(page, "table-role").nth(1).select_option("unknown")
    expect(part(page, "table-summary")).to_contain_text("no amplitude")

    drop_file(page, "lab.xlsx", workbook(Data=[["t", "x", "y"], *zip(TIME_S, *swing(1.205), strict=True)]))
    expect_period(1.205)
    x, y = swing(1.305)
    pick("lab.trk", tracker_project(range(300), 300 + 500 * x, 100 - 500 * y, frame_ms=40))
    expect_period(1.305)
    gyroscope = text("Zeit (s);Gyroskop z (rad/s);µ", TIME_S, swing(1.405)[0], separator=";", mark=",")
    pick("phyphox.zip", zipped({"Raw Data.csv": gyroscope.encode("cp1252")}))
    expect_period(1.405)

    box = page.locator("[data-panel=measure] .paste")
    box.locator("summary").click()
    box.locator("textarea").fill(text("t,red,blue", TIME_S, swing(1.455)[0], swing(1.905)[0]))
    box.locator("button").click()
    expect_period(1.455)
    control(page, "table-swap").click()
    expect_period(1.905)

    page.get_by_test_id("length").focus()
    page.evaluate(PASTE, text("x\ty", *swing(1.505), separator="\t"))
    expect(status).to_contain_text("has no column of times. Give the rows or frames per second (“Rate")
    control(page, "table-rate").fill("25")
    expect_period(1.505)

    pick("noise.csv", np.random.default_rng(1).bytes(2000))
    expect(status).to_contain_text("noise.csv is not a table")

    pick("lengths.csv", b"length,time\n25,5.018\n100,10.035\n")
    expect(part(page, "import-name")).to_have_text("lengths.csv")  # Measure has a field of the same name
    control(page, "table-swings").fill("5")
    control(page, "import-accept").click()
    assert value_of(page, "series-g") == approx(9.8, rel=1e-3)
    expect(part(page, "run-title")).to_have_text(
        [*["Pasted table"] * 2, "phyphox.zip", "lab.trk", "lab.xlsx", "tracker.txt"]
    )
