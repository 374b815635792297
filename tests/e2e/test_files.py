from dataclasses import replace

from playwright.sync_api import expect
from pytest import approx

import pendweb
from tests.e2e import driver
from tests.e2e.scenes import phone_film
from tests.films import remuxed, write_film

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PIXELS = "(canvas) => canvas.toDataURL()"


def test_a_trimmed_video_gives_the_terminals_result_and_can_be_scrubbed_and_zoomed(open_page, phone_video, tmp_path):
    page, trimmed = open_page(), remuxed(phone_video, tmp_path / "trimmed.mp4", shift_s=-1.0)
    page.evaluate(DROP, [trimmed.name, list(trimmed.read_bytes())])
    assert driver.outcome(page) == "done"
    in_terminal = pendweb.measure(trimmed)
    assert driver.value_of(page, "period") == approx(in_terminal.period_s.value, rel=2e-4)
    rows = driver.downloaded(page, page.get_by_test_id("download")).read_text(encoding="utf-8-sig").splitlines()[1:]
    assert len(rows) == approx(in_terminal.frames, abs=1)
    assert len(rows) < 0.9 * len(phone_film().true_track().time_s)
    assert driver.value_of(page, "period") == approx(phone_film().truth().period_s, rel=5e-4)

    picture = driver.part(page, "picture")
    assert picture.evaluate("(canvas) => canvas.height > canvas.width")
    changes_from(picture, lambda: driver.control(page, "scrub").fill("0.2"))

    plot = driver.part(page, "angle-plot")
    changes_from(plot.locator("canvas"), plot.get_by_label("Zoom in").click)
    changes_from(plot.locator("canvas"), lambda: plot.locator(".plot-frame").press("ArrowRight"))
    plot.get_by_label("Show everything").click()
    expect(plot.get_by_label("Show everything")).to_be_disabled()


def changes_from(canvas, act):
    before = canvas.evaluate(PIXELS)
    act()
    canvas.page.wait_for_function(
        "([now, before]) => now.toDataURL() !== before", arg=[canvas.element_handle(), before]
    )


def test_without_a_video_decoder_or_storage_files_are_measured_and_bad_ones_explained(open_page, phone_video, tmp_path):
    page = open_page(
        script="""
        delete window.VideoDecoder;
        for (const name of ["indexedDB", "localStorage", "caches"]) {
          Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
        }"""
    )
    assert driver.measure_file(page, phone_video) == "done"
    assert driver.value_of(page, "period") == approx(phone_film().truth().period_s, rel=5e-4)
    expect(driver.part(page, "store-banner")).to_be_visible()

    film = phone_film((160, 120), duration_s=2)
    still = write_film(replace(film, pendulum=replace(film.pendulum, releases=())), tmp_path / "still.mp4").read_bytes()
    bad_files = {
        "empty": b"",
        "damaged": phone_video.read_bytes()[:3000],
        "cannot decode": still.replace(b"vp09", b"xyz1").replace(b"vpcC", b"xyzC"),
        "Nothing": still,
    }
    for words, data in bad_files.items():
        assert driver.measure_file(page, {"name": "bad.mp4", "mimeType": "video/mp4", "buffer": data}) == "failed"
        expect(page.get_by_test_id("status")).to_contain_text(words)
        assert page.get_by_test_id("period").get_attribute("data-value") is None
