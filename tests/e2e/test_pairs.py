"""Double and coupled pendulums in the page, from each kind of source."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from pendweb.cli.site import vendor
from tests.e2e import driver, phones
from tests.e2e.test_whole_page import AXE
from tests.films import write_film
from tests.pair_scenes import BEATING, angles_table, double_film, measured, true_mode_periods_s

OPPOSED_PERIOD_S = 1.5
OPPOSED = [
    {"pivot": (0.5 + 0.22 * side, 0.04), "length": 190, "amplitude": 0.15 * side, "period": OPPOSED_PERIOD_S}
    for side in (-1, 1)
]


def assert_fits_a_phone_and_passes_axe(page):
    page.evaluate("document.querySelectorAll('[data-panel=measure] details').forEach((each) => (each.open = true))")
    driver.settled(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.evaluate((vendor.node_modules() / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    assert page.evaluate(AXE) == []


def test_a_student_films_a_double_pendulum_compares_a_model_and_finds_the_run_again(open_page, tmp_path):
    page = open_page(viewport={"width": 360, "height": 740})
    film = double_film()
    driver.control(page, "kind").select_option("double")
    page.get_by_test_id("file").set_input_files(write_film(film, tmp_path / "chaos.mp4"))
    assert driver.outcome(page) == "done"
    assert np.degrees(driver.value_of(page, "residual")) < 0.5
    angles = np.loadtxt(driver.downloaded(page, page.get_by_test_id("download")), delimiter=",", skiprows=1)
    assert angles[:, 1] == approx(np.degrees(film.motion.angles_rad(angles[:, 0])[0]), abs=1.5)

    driver.part(page, "setup").locator("summary").click()
    driver.control(page, "has-rig").check()
    expect(driver.part(page, "warnings")).to_contain_text("not 25 cm")
    driver.control(page, "rig-upper-length").fill("30")
    driver.control(page, "rig-upper-mass").fill("120")
    expect(driver.part(page, "warnings")).to_be_hidden()
    driver.control(page, "rig-upper-mass-uncertainty").fill("-1")
    expect(driver.control(page, "rig-upper-mass-uncertainty")).to_have_attribute("aria-invalid", "true")
    assert driver.outcome(page) == "done"
    expect(page.locator("[data-key=against] figure:visible")).to_have_count(4)
    assert_fits_a_phone_and_passes_axe(page)
    report = driver.downloaded(page, driver.control(page, "report")).read_text(encoding="utf-8")
    assert f"{true_mode_periods_s()[0]:.3f}" in report

    horizon_s = driver.value_of(page, "horizon")
    page.goto(page.url.replace("#measure", "#notebook"))
    page.reload()
    driver.wait_for_engine(page)
    driver.control(page, "run-open").click()
    assert driver.value_of(page, "horizon") == horizon_s


def test_coupled_pendulums_are_measured_from_a_table_and_from_the_camera(open_page, tmp_path):
    page = open_page(script=phones.script(phones.WEBCAM, pendulums=OPPOSED), viewport={"width": 360, "height": 740})
    driver.control(page, "kind").select_option("coupled")
    (table := tmp_path / "beat.csv").write_bytes(angles_table(measured(BEATING, duration_s=20)))
    page.get_by_test_id("file").set_input_files(table)
    assert driver.outcome(page) == "done"
    assert driver.value_of(page, "beat") == approx(1 / (1 / 1.16 - 1 / 1.4), rel=1e-3)
    assert_fits_a_phone_and_passes_axe(page)

    page.get_by_test_id("camera-on").click()
    phones.run_for(page, seconds=7, stops=False)
    expect(page.get_by_test_id("status")).to_contain_text("Following both bobs")
    page.get_by_test_id("stop").click()
    assert driver.outcome(page) == "done"
    assert driver.value_of(page, "only-mode") == approx(OPPOSED_PERIOD_S, rel=0.002)
    expect(driver.part(page, "warnings")).to_contain_text("Only the opposed mode")
