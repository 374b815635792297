import csv
import math

import cv2
import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.e2e import driver, phones
from tests.e2e.driver import control, downloaded, part, value_of
from tests.tracks import G_M_S2, film_of, tracked

FILM = film_of(degrees=20)


def table_file(name, film=FILM):
    track = tracked(film)
    rows = np.column_stack([track.time_s, track.x_px, track.y_px]).tolist()
    table = "t,x,y\n" + "\n".join(",".join(map(str, row)) for row in rows)
    return {"name": name, "mimeType": "text/csv", "buffer": table.encode()}


def measure_tables(page, *files):
    page.get_by_test_id("file").set_input_files(list(files))
    assert driver.outcome(page) == "done"


def test_a_student_goes_from_a_run_to_a_report_that_stands_alone(open_page, tmp_path):
    page = open_page(viewport={"width": 360, "height": 740})
    measure_tables(page, table_file("<i>Ana & Rui.csv"))
    control(page, "length").fill("50")
    assert value_of(page, "g") == approx(G_M_S2, rel=2e-4)

    part(page, "setup").locator("summary").click()
    topics = part(page, "topics")
    for summary in topics.locator("summary").all():
        summary.click()
    control(page, "bob-diameter").fill("40")
    control(page, "bob-mass").fill("23,46")
    expect(topics.locator("[data-key=budget]")).to_contain_text("Buoyancy")
    assert value_of(page, "g") == approx(G_M_S2 * (1 + 2e-6 * (320 + 860 + 683)), rel=2e-4)
    expect(topics.locator("[data-key=spectrum]")).to_contain_text(f"a period of {FILM.truth().period_s}"[:16])
    expect(topics.locator("[data-key=friction]")).to_contain_text("Viscous friction fits")
    expect(topics.locator("figure:visible")).to_have_count(13)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    for readout in ("period", "g"):
        assert part(page, readout).evaluate("output => output.scrollWidth <= output.clientWidth")

    topics.locator("[data-key=spectrum] [data-tool=enlarge]").first.click()
    screen = page.locator("dialog[open]")
    assert screen.locator(".plot-frame").bounding_box()["height"] > 740 / 2
    image = cv2.imdecode(np.fromfile(downloaded(page, screen.locator("[data-tool=png]")), np.uint8), 0)
    assert image.shape[1] >= 1600
    assert image.std() > 10
    screen.locator("input").fill("Our <peak>")
    assert "Our &lt;peak&gt;" in downloaded(page, screen.locator("[data-tool=svg]")).read_text(encoding="utf-8")
    page.keyboard.press("Escape")
    control(page, "csv-style").select_option(",")
    assert downloaded(page, control(page, "download")).read_text().startswith("t_s;angle_deg;x_px;y_px\n0;")

    (saved := tmp_path / "report.html").write_bytes(downloaded(page, control(page, "report")).read_bytes())
    g, requests = part(page, "g").inner_text().split()[0], []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(saved.as_uri())
    expect(page.locator("header p")).to_have_text("<i>Ana & Rui.csv")
    expect(page.locator("dd", has_text=g)).to_be_visible()
    expect(page.get_by_role("img")).to_have_count(16)
    assert requests == [saved.as_uri()]


def test_next_length_is_in_view_on_a_phone_and_leads_to_the_field_the_camera_and_the_graph(open_page):
    page = open_page(script=phones.script(phones.ANDROID, turn=0), viewport={"width": 360, "height": 640})
    page.get_by_test_id("camera-on").click()
    control(page, "length").fill("35.5")
    phones.run_for(page, seconds=5)
    assert driver.outcome(page) == "done"
    page.evaluate("scrollTo(0, 0)")
    for name in ("period", "g", "next-run", "report", "length"):
        expect(part(page, name)).to_be_in_viewport(ratio=1)

    part(page, "write-up").locator("summary").click()
    control(page, "photo-take").click()
    expect(part(page, "photo-kept")).to_be_visible()
    assert "data:image/jpeg;base64,/9j/" in downloaded(page, control(page, "report")).read_text(encoding="utf-8")

    control(page, "next-run").click()
    page.wait_for_selector("#status[data-state=aiming]")
    expect(control(page, "length")).to_be_focused()
    expect(control(page, "length")).to_be_empty()
    for name in ("length", "start"):
        expect(part(page, name)).to_be_in_viewport()
    expect(part(page, "series-graph")).to_be_visible()
    page.locator("#camera-off").click()
    page.set_viewport_size({"width": 320, "height": 640})
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for route in ("measure", "notebook"):
        page.evaluate("(route) => { location.hash = route; }", route)
        driver.settled(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_dragging_on_the_plot_chooses_the_stretch_and_the_simulator_takes_it_over(open_page):
    page = open_page()
    measure_tables(page, table_file("swing.csv"))
    plot = part(page, "angle-plot").locator(".plot-frame")
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.95 * box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    expect(part(page, "whole-run")).to_be_visible()
    assert driver.outcome(page) == "done"
    assert value_of(page, "amplitude") == approx(math.radians(20) * math.exp(-0.02 * 14), rel=0.08)

    control(page, "whole-run").click()
    expect(part(page, "whole-run")).to_be_hidden()
    assert driver.outcome(page) == "done"
    assert value_of(page, "amplitude") == approx(math.radians(20), rel=0.01)
    control(page, "simulate-this").click()
    expect(page.locator("[data-panel=simulate]")).to_be_visible()


def test_a_class_gets_one_table_whose_g_follows_a_length_typed_afterwards(open_page):
    page = open_page()
    broken = {"name": "broken.csv", "mimeType": "text/csv", "buffer": b""}
    measure_tables(page, table_file("<b>Ana.csv"), broken, table_file("Rui.csv", film_of(duration_s=10)))
    expect(part(page, "batch").locator("tbody td:first-child")).to_have_text(["<b>Ana.csv", "broken.csv", "Rui.csv"])
    control(page, "length").fill("50")
    expect(part(page, "batch-note")).to_contain_text("50.00")
    saved = downloaded(page, control(page, "batch-download")).read_text(encoding="utf-8-sig")
    ana, refused, rui = csv.DictReader(saved.splitlines())
    assert [float(row["g_m_s2"]) for row in (ana, rui)] == approx([G_M_S2] * 2, rel=1e-3)
    assert "empty" in refused["remarks"]


PAINT_A_LONG_CURVE = """async () => {
  const { paintPlot } = await import("./page.js");
  const figure = Object.assign(document.createElement("figure"), { className: "plot" });
  document.body.prepend(figure);
  const heights = [];
  CanvasRenderingContext2D.prototype.lineTo = function (x, y) {
    if (this.lineJoin === "round" && this.lineWidth > 1) heights.push(y);
  };
  const x = Float64Array.from({ length: 200000 }, (_, index) => index);
  const y = x.map((at) => (at === 123457 ? 10 : Math.sin(at)));
  paintPlot(figure, { x_label: "", y_label: "", summary: "", curves: [{ x, y, colour: "blue", style: "line" }] });
  await new Promise((resume) => queueMicrotask(resume));
  return heights;
}"""


def test_a_long_curve_is_drawn_with_few_strokes_and_keeps_a_single_spike(open_page):
    heights = np.array(open_page("notebook").evaluate(PAINT_A_LONG_CURVE))
    assert 1000 < len(heights) < 12_000
    spike, crest, trough = heights.min(), np.percentile(heights, 2), heights.max()
    assert (trough - spike) / (trough - crest) == approx(11 / 2, rel=0.01)
