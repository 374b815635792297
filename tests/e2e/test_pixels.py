"""Reading a frame from its planes, against the browser's own canvas."""

import numpy as np
import pytest

from pendweb.cli.site import vendor
from tests.e2e import driver

READ_BOTH_WAYS = """async ([format, turned, said, sides = [66, 39], flip = false]) => {
  const { pixelReader } = await import("/js/pixels.js");
  const [width, height] = [200, 120];
  const data = new Uint8Array(1.5 * width * height).map((_, at) => {
    if (at < width * height) return 60 + (at % width) / 2 + 30 * Math.sin(Math.floor(at / width) / 20);
    const colour = at - width * height;
    return 100 + colour / 400 + (format === "NV12" ? 20 * (colour % 2) : 0);
  });
  const layout = { format, codedWidth: width, codedHeight: height };
  const frame = new VideoFrame(data, { ...layout, timestamp: 0, rotation: turned, flip });
  const size = { width: sides.at(turned % 180 ? 1 : 0), height: sides.at(turned % 180 ? 0 : 1) };
  let draws = 0;
  const draw = (pen, ...box) => (draws++, pen.drawImage(frame, 0, 0, ...box));
  const byCanvas = await pixelReader(size)({ draw });
  draws = 0;
  const quickly = await pixelReader(size)({ draw, frame: () => frame.clone(), rotation: said ?? undefined });
  return [Array.from(quickly), Array.from(byCanvas), draws];
}"""


@pytest.fixture(scope="module")
def read_both_ways(browser):
    with driver.served(vendor.SITE) as url, driver.new_context(browser) as context:
        page = context.new_page()
        page.goto(url.replace(driver.SUB_PATH, "js"))
        yield lambda *case: page.evaluate(READ_BOTH_WAYS, case)


@pytest.mark.parametrize("layout", ["I420", "NV12"])
@pytest.mark.parametrize("turned_deg", [0, 90, 180, 270])
def test_the_planes_give_the_canvass_picture_without_a_canvas(read_both_ways, layout, turned_deg):
    quickly, by_canvas, draws = read_both_ways(layout, turned_deg, turned_deg)
    assert draws == 0
    assert np.abs(np.subtract(quickly, by_canvas)).mean() < 1.5


@pytest.mark.parametrize("layout", ["I420", "NV12"])
@pytest.mark.parametrize("size_px", [(200, 120), (100, 60), (50, 30), (25, 15), (33, 20)])
def test_the_planes_give_the_canvass_picture_at_any_size(read_both_ways, layout, size_px):
    quickly, by_canvas, draws = read_both_ways(layout, 0, 0, size_px)
    assert draws == 0
    assert np.abs(np.subtract(quickly, by_canvas)).mean() < 1.5


@pytest.mark.parametrize("turned_deg", [0, 90, 180, 270])
def test_a_picture_that_does_not_state_its_turn_goes_through_the_canvas(read_both_ways, turned_deg):
    quickly, by_canvas, draws = read_both_ways("I420", turned_deg, None)
    assert (quickly, draws) == (by_canvas, 1)


def test_a_mirrored_picture_goes_through_the_canvas(read_both_ways):
    quickly, by_canvas, draws = read_both_ways("I420", 90, 90, (66, 39), True)
    assert (quickly, draws) == (by_canvas, 1)
