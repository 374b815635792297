import csv
import math
import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

import pendweb
from tests.e2e.driver import PHONE, control, downloaded, part, value_of, wait_for_engine
from tests.solvers.problems import scipy_swing


def shows(page, state):
    expect(part(page, "status").first).to_have_attribute("data-state", state)


def go(page, route):
    page.evaluate("route => { location.hash = route; }", route)


def test_a_student_walks_through_all_four_simulations_without_opencv(open_page):
    page = open_page("simulate?method=euler&min-dt=0.1&angle=30&length=%3Cimg%3E", wait=False, reduced_motion="reduce")
    fetched = []
    page.context.on("request", lambda request: fetched.append(request.url))
    wait_for_engine(page)

    expect(control(page, "length")).to_have_value("<img>")
    expect(control(page, "length")).to_have_attribute("aria-invalid", "true")
    expect(control(page, "epsilon")).to_be_hidden()
    control(page, "length").fill("2,5")
    shows(page, "paused")

    for _ in range(5):
        control(page, "step").press("Enter")
    expect(part(page, "steps")).to_have_text("5")
    native = pendweb.simulate("euler", length_m=2.5, angle_deg=30, dt_s=0.1, duration_s=0.5)
    assert math.degrees(value_of(page, "position")) == approx(native.angle_deg, rel=1e-14)

    control(page, "min-dt").fill("0.01")
    control(page, "min-dt").press("Enter")
    expect(part(page, "steps")).to_have_text("0")
    assert value_of(page, "position") == approx(scipy_swing(0.5 * math.sqrt(9.81 / 2.5), math.radians(30))[0])
    assert "min-dt=0.01" in page.url

    part(page, "stage").scroll_into_view_if_needed()
    box = part(page, "stage").bounding_box()
    scale, angle_rad = min(box["width"] / 730, box["height"] / 400), value_of(page, "position")
    bob = 330 * math.sin(angle_rad), 35 + 330 * math.cos(angle_rad) - 200
    page.mouse.move(box["x"] + box["width"] / 2 + scale * bob[0], box["y"] + box["height"] / 2 + scale * bob[1])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 0.6 * box["height"])
    page.mouse.up()
    expect(control(page, "angle")).to_have_value(re.compile(r"−[456]\d\.\d"))

    page.get_by_text("Inside the method", exact=True).first.click()
    control(page, "tableau").fill("0\n2/3 2/3\n1/4 3/4")
    expect(part(page, "order")).to_contain_text("Order 2")
    expect(part(page, "stability").locator("canvas")).to_be_visible()
    control(page, "update").last.click()
    control(page, "pause").click()
    expect(part(page, "steps")).to_have_text(re.compile(r"\d\d"))

    go(page, "simulate/compare")
    expect(part(page, "each")).to_contain_text("run at build time")
    rows = list(csv.DictReader(downloaded(page, control(page, "download")).read_text().splitlines()))
    last_angles = {row["method"]: float(row["angle_deg"]) for row in rows}
    assert last_angles == approx({name: pendweb.simulate(name, dt_s=0.01).angle_deg for name in last_angles}, rel=1e-9)
    assert list(last_angles) == ["euler", "rk4", "odeint"]
    part(page, "preset-blow-up").click()
    expect(part(page, "each")).to_contain_text("blew up")

    go(page, "simulate/double?runs=100&forecast-duration=1.5")
    expect(control(page, "runs")).to_have_value("100")
    control(page, "forecast").click()
    assert 0.5 < value_of(page, "forecast-status") < 1.5
    expect(part(page, "shares")).to_contain_text("Starting angle")

    go(page, "simulate/coupled")
    assert value_of(page, "beat-period") == approx(math.tau / (math.sqrt(11.81) - math.sqrt(9.81)))
    part(page, "mode-opposed").click()
    expect(part(page, "angle-plot")).to_contain_text("Opposed")

    assert any("packs/numpy" in url for url in fetched)
    assert not any("opencv" in url for url in fetched)


def test_simulate_this_lays_the_simulation_over_a_measurement(open_page, tmp_path):
    time_s = np.arange(0.3, 20, 1 / 30)
    angle_rad, _ = scipy_swing(time_s * math.sqrt(9.81 / 0.6), math.radians(25))
    noisy_deg = np.degrees(angle_rad) + np.random.default_rng(0).normal(0, 0.05, len(time_s))
    table = np.column_stack([time_s, noisy_deg])
    np.savetxt(tmp_path / "swing.csv", table, delimiter=",", header="t_s,angle_deg", comments="")

    page = open_page()
    page.get_by_test_id("file").set_input_files(tmp_path / "swing.csv")
    control(page, "simulate-this").click()
    caption = part(page, "overlay-plot").locator("figcaption").inner_text()
    assert float(re.search(r"by ([\d.]+)°", caption)[1]) == approx(0.05, rel=0.2)
    assert float(control(page, "length").input_value()) == approx(0.6, rel=1e-3)


def test_a_pupil_with_a_phone_scrolls_past_the_bob_drags_it_times_it_and_finds_the_row(open_page):
    page = open_page("simulate/play?angle=0&timer=gate&swings=1&series=Home", reduced_motion="reduce", **PHONE)
    touch, box = page.context.new_cdp_session(page), part(page, "stage").bounding_box()
    scale = min(box["width"] / 640, box["height"] / 560)

    def swipe(start, end):
        """Between two points of the drawing, measured from its middle."""
        for step, (x, y) in enumerate(np.linspace(start, end, 8) * scale):
            finger = {"x": box["x"] + box["width"] / 2 + x, "y": box["y"] + box["height"] / 2 + y}
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe((0, 144), (150, -86))
    expect(control(page, "angle")).to_have_value("45")
    assert page.evaluate("scrollY") == 0
    swipe((-150, 150), (-150, -150))
    page.wait_for_function("() => scrollY > 0")
    expect(control(page, "angle")).to_have_value("45")

    control(page, "time").press("Enter")
    assert value_of(page, "status") == approx(2.0861, abs=2e-4)  # 1.039973 times 2π√(L/g)
    control(page, "save").press("Enter")
    part(page, "notebook-link").click()
    expect(page.locator("[data-panel=notebook]")).to_contain_text("Home")
    assert page.errors == []
