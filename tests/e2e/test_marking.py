from playwright.sync_api import expect
from pytest import approx

from tests.e2e import driver
from tests.films import write_film
from tests.marked_scenes import RATE_HZ, SIZE_PX, small_film, true_mark


def test_a_finger_marks_the_bob_in_a_turned_and_zoomed_frame(browser, site_url, made_once):
    film = small_film()
    with driver.new_context(browser, **driver.PHONE) as context:
        page = driver.visit(context, site_url)
        driver.measure_file(page, made_once("marked.mp4", lambda path: write_film(film, path)))
        driver.control(page, "mark-by-hand").tap()
        driver.control(page, "mark-time").fill("0")
        page.get_by_role("button", name="One frame on").tap()
        expect(driver.part(page, "mark-clock")).to_have_text(f"{1 / RATE_HZ:.3f} s")
        expect(driver.control(page, "mark-picture")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Rotate").tap()
        page.locator(".transport").get_by_role("button", name="Zoom out").tap()
        expect(driver.part(page, "mark-stage")).to_have_attribute("data-state", "1")

        box, mark = driver.control(page, "mark-picture").bounding_box(), true_mark(film, 1)
        scale = min(box["width"] / SIZE_PX[1], box["height"] / SIZE_PX[0]) / 2
        offset = 1j * scale * (complex(*mark.place_px) - complex(*SIZE_PX) / 2)
        page.touchscreen.tap(box["x"] + box["width"] / 2 + offset.real, box["y"] + box["height"] / 2 + offset.imag)
        page.get_by_role("button", name="Follow this", exact=True).tap()
        expect(driver.part(page, "mark-plot")).to_contain_text("Marks", timeout=driver.PATIENCE_MS)
        page.wait_for_selector(".marking[data-state=idle] [data-view=mark-result][data-state=done]")

        driver.part(page, "mark-play").tap()
        page.wait_for_function("document.querySelector('[data-view=mark-clock]').dataset.value > 0.3")
        driver.control(page, "mark-done").tap()
        assert driver.outcome(page) == "done"
        assert driver.value_of(page, "period") == approx(film.truth().period_s, rel=1e-3)
        assert "followed from here" in driver.downloaded(page, driver.control(page, "report")).read_text("utf-8")
        assert page.errors == []
