"""The full analysis of a run, in the page against natively, and how its time grows with the points.

Run `python -m tests.benchmarks.page_analysis`. The two take turns; the best of five counts.
"""

import json
import operator

import numpy as np

from tests.e2e import driver
from tests.tracks import film_of, tracked

ROUNDS = 5
# The same text runs in both places: the fit, g, and every section unfolded.
ANALYSIS = """
import json, time
import numpy as np
from pendweb.analysis.setup import Setup
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.run import Run
from pendweb.records import Track
from pendweb.slices import finish

run = Run(recording=Track(*np.array(json.loads(columns)), (640, 480)), setup=Setup(0.312))
simple = experiment_of("simple")
start_s = time.perf_counter()
result = finish(simple.analyse(run))
result.overview(), [topic.blocks() for topic in result.topics()]
seconds = time.perf_counter() - start_s
json.dumps(seconds)
"""
WATCH_LONG_TASKS = """() => {
    window.longest = 0;
    new PerformanceObserver((tasks) => {
        for (const task of tasks.getEntries()) window.longest = Math.max(window.longest, task.duration);
    }).observe({ type: "longtask" });
}"""


def columns_of(duration_s, rate_hz):
    track = tracked(film_of(0.312, 6.3, 0.75 / duration_s, duration_s, rate_hz=rate_hz), noise_px=0.1)
    return np.array([track.time_s, track.x_px, track.y_px])


def times_s(page, columns):
    """The time of each round, natively and in the page."""
    text = json.dumps(columns.tolist())
    native_s, page_s = [], []
    for _ in range(ROUNDS):
        exec(ANALYSIS, variables := {"columns": text})
        native_s.append(variables["seconds"])
        page_s.append(driver.in_engine(page, ANALYSIS, columns=text))
    return native_s, page_s


def longest_block_ms(page, columns):
    """While a table is measured and each section is unfolded. Browsers report only tasks of over 50 ms."""
    table = "t,x,y\n" + "\n".join(",".join(map(str, row)) for row in columns.T.tolist())
    page.evaluate(WATCH_LONG_TASKS)
    page.get_by_test_id("file").set_input_files({"name": "run.csv", "mimeType": "text/csv", "buffer": table.encode()})
    assert driver.outcome(page) == "done"
    for section in page.locator("[data-view=topics] details").all():
        section.locator("summary").first.click()
        section.locator("[data-state=hint]").first.wait_for()
    return page.evaluate("longest")


if __name__ == "__main__":
    with driver.fresh_site() as (browser, url):
        page = driver.visit(driver.new_context(browser), url)
        usual = columns_of(150, 30)
        natively, in_page = times_s(page, usual)
        for label, pick in (("first", operator.itemgetter(0)), ("best", min)):
            native_s, page_s = pick(natively), pick(in_page)
            print(f"4,500 points, {label} round: {native_s:.2f} s natively, {page_s:.2f} s in the page", end="")
            print(f", ratio {page_s / native_s:.2f}")
        for label, columns in (("as long", columns_of(1500, 30)), ("the frame rate", columns_of(150, 300))):
            more_native_s, more_page_s = map(min, times_s(page, columns))
            growth = more_native_s / min(natively), more_page_s / min(in_page)
            print(f"Ten times {label}: {growth[0]:.1f}× natively, {growth[1]:.1f}× in the page")
        print(f"Longest task of the page's own thread, if over 50 ms: {longest_block_ms(page, usual):.0f} ms")
