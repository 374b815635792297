from dataclasses import replace

import numpy as np
from playwright.sync_api import expect
from pytest import approx

import pendweb
from pendweb.api.video import open_video
from pendweb.words import explain
from pendweb.words.language import speaking_to
from tests.e2e import driver
from tests.e2e.driver import drop_file
from tests.e2e.scenes import phone_film
from tests.films import remuxed, write_film
from tests.video_faults import cut_off, edited, tagged, with_a_bad_frame

PIXELS = "(canvas) => canvas.toDataURL()"
# The decoder fails after `goodFrames`, and a video element loads nothing by itself, as on iOS.
SAFARI = """
window.goodFrames = 100;
window.VideoDecoder = class extends VideoDecoder {
  constructor({ output, error }) {
    let count = 0;
    const fail = (frame) => (frame.close(), error(new DOMException("Decoder failure", "EncodingError")));
    super({ error, output: (frame) => (++count > goodFrames ? fail(frame) : output(frame)) });
  }
};
const media = HTMLMediaElement.prototype;
const [source, load] = [Object.getOwnPropertyDescriptor(media, "src"), media.load];
Object.defineProperty(media, "src", { get: source.get, set(address) { this.wanted = address; } });
media.load = function () {
  if (this.wanted && !window.hangs) source.set.call(this, this.wanted);
  this.wanted = null;
  load.call(this);
};
media.play = () => Promise.reject(new DOMException("Low Power Mode", "NotAllowedError"));
"""
# Seconds pass at once while a video element is waited for, and at no other time.
HANG = """() => {
  window.hangs = true;
  const [repeat, create] = [setInterval, document.createElement];
  let isWaiting = false;
  document.createElement = (name) => ((isWaiting ||= name === "video"), create.call(document, name));
  window.setInterval = (act) => {
    isWaiting = false;
    return repeat(() => isWaiting && act(), 5);
  };
}"""


def measured_times_s(page, video):
    assert driver.measure_file(page, video) == "done"
    table = driver.downloaded(page, page.get_by_test_id("download"))
    return np.loadtxt(table, delimiter=",", skiprows=1, usecols=0, encoding="utf-8-sig")


def warnings(page):
    return " ".join(driver.part(page, "warnings").filter(visible=True).all_text_contents())


def test_trimmed_cut_off_spoilt_and_slowed_videos_are_read_as_in_the_terminal(open_page, phone_video, tmp_path):
    page, period_s = open_page(), phone_film().truth().period_s
    for video, codes in [
        (edited(phone_video, tmp_path / "trimmed.mp4", (0.5, 5.5)), []),
        (edited(phone_video, tmp_path / "joined.mp4", (0, 3), (3 + period_s, 7)), []),
        (cut_off(phone_video, tmp_path / "cut.mp4", 0.75), ["video-partly-damaged"]),
        (cut_off(phone_video, tmp_path / "cut.mkv", 0.75), ["video-partly-damaged"]),
        (tagged(phone_video, tmp_path / "android.mp4", 240.0), ["video-slow-motion"]),
        (tagged(phone_video, tmp_path / "copied.mp4", "120.000000"), ["video-slow-motion"]),
    ]:
        with open_video(video) as in_terminal:
            times_s = [frame.time_s for frame in in_terminal]
        assert [caution.code for caution in in_terminal.cautions] == codes
        assert measured_times_s(page, video)[-1] == approx(times_s[-1], abs=0.07), video.name
        assert ("damaged" in warnings(page)) == ("video-partly-damaged" in codes), video.name
        assert ("file says" in warnings(page)) == ("video-slow-motion" in codes), video.name
    with speaking_to("page"):
        assert explain(in_terminal.cautions[0]) in warnings(page)

    spoilt = with_a_bad_frame(phone_film(), tmp_path / "spoilt.mp4", number=55)
    assert measured_times_s(page, spoilt)[-1] == approx(phone_film().time_s[-1], abs=1e-3)
    assert "damaged" in warnings(page)


def test_a_video_element_takes_over_from_a_failed_decoder_and_a_hanging_one_is_given_up(open_page, phone_video):
    page = open_page(script=SAFARI)
    assert measured_times_s(page, phone_video) == approx(phone_film().time_s, abs=1e-3)
    assert driver.value_of(page, "period") == approx(phone_film().truth().period_s, rel=5e-4)
    assert "damaged" not in warnings(page)

    page.evaluate(HANG)
    assert driver.measure_file(page, phone_video) == "done"
    assert "stopped reading the video" in warnings(page)
    page.evaluate("goodFrames = 0")
    assert driver.measure_file(page, phone_video) == "failed"
    expect(page.get_by_test_id("status")).to_contain_text("stopped responding")


def test_a_trimmed_video_gives_the_terminals_result_and_can_be_scrubbed_and_zoomed(open_page, phone_video, tmp_path):
    page, trimmed = open_page(), remuxed(phone_video, tmp_path / "trimmed.mp4", shift_s=-1.0)
    drop_file(page, trimmed.name, trimmed.read_bytes())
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
    changes_from(plot.locator("canvas"), lambda: plot.locator(".plot-frame").press("+"))
    changes_from(plot.locator("canvas"), lambda: plot.locator(".plot-frame").press("ArrowRight"))
    plot.get_by_text("Show everything").click()
    expect(plot.get_by_text("Show everything")).to_be_hidden()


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
    expect(page.locator("[data-view=store-banner]")).to_be_visible()

    film = phone_film((160, 120), duration_s=2)
    still = write_film(replace(film, pendulum=replace(film.pendulum, releases=())), tmp_path / "still.mp4").read_bytes()
    bad_files = {
        "empty": b"",
        "damaged": phone_video.read_bytes()[:3000],
        "cannot decode": still.replace(b"vp09", b"xyz1").replace(b"vpcC", b"xyzC"),
        "seen moving": still,
    }
    for words, data in bad_files.items():
        assert driver.measure_file(page, {"name": "bad.mp4", "mimeType": "video/mp4", "buffer": data}) == "failed"
        expect(page.get_by_test_id("status")).to_contain_text(words)
        assert page.get_by_test_id("period").get_attribute("data-value") is None
