"""Do the simulator's animations keep up with the screen? Run it on a quiet machine.

python -m tests.benchmarks.animation
"""

import numpy as np

from tests.e2e.driver import fresh_site, in_engine, new_context, visit

SECONDS = 8
ROUTES = (
    "simulate",
    "simulate?friction=on&angle=90",
    "simulate?method=rk4&min-dt=1e-7",
    "simulate?friction=on&damping=0.783&driven=on&drive=11.28&drive-frequency=0.33233",
    "simulate/play",
    "simulate/play?second=on&force-arrows=on&friction=5&push=400",
    "simulate/double",
    "simulate/coupled",
)
# The times of the screen's refreshes, and of the moments when the pendulum was drawn anew.
WATCH = """async seconds => {
  const pen = document.querySelector("[data-panel]:not([hidden]) canvas[name=stage]").getContext("2d");
  const refreshes = [], paints = [];
  pen.clearRect = (...box) => (paints.push(performance.now()), Object.getPrototypeOf(pen).clearRect.apply(pen, box));
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; )
    refreshes.push(await new Promise(requestAnimationFrame));
  delete pen.clearRect;
  return [refreshes, paints];
}"""

# What the engine spends on each of four seconds' frames, from tick to encoded reply: the best of three turns.
ENGINE_MS = """
import json, time
from pendweb.lab.events import Opened, Tick
from pendweb.lab.laboratory import Laboratory
from pendweb.web import wire, worker

def turn():
    laboratory = Laboratory(worker.make_panel)
    laboratory.dispatch(panel, Opened(query))
    for frame in range(240):
        started = time.perf_counter()
        wire.encode(laboratory.dispatch(panel, Tick(now_s=frame / 60)))
        yield 1000 * (time.perf_counter() - started)

json.dumps([min(turns) for turns in zip(turn(), turn(), turn())])
"""


def page_cpu_ms(session):
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def main():
    print("| Address | Refreshes /s | Drawn /s | 99 % of gaps under | Page CPU | Engine | Its worst | Status |")
    print("|---" * 8 + "|")
    with fresh_site() as (browser, url):
        page = visit(new_context(browser), f"{url}#simulate")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        for route in ROUTES:
            page.goto(f"{url}#{route}")
            page.wait_for_timeout(3000)
            before_ms = page_cpu_ms(session)
            refreshes, paints = page.evaluate(WATCH, SECONDS)
            page_ms = (page_cpu_ms(session) - before_ms) / len(paints)
            state = page.locator("[data-panel]:not([hidden]) [data-view=status]").get_attribute("data-state")
            rates = f"{len(refreshes) / SECONDS:.1f} | {len(paints) / SECONDS:.1f}"
            path, _, query = route.partition("?")
            engine_ms = in_engine(page, ENGINE_MS, panel=path.split("/")[-1], query=query)
            times_ms = np.quantile(np.diff(paints), 0.99), page_ms, np.median(engine_ms), max(engine_ms)
            print(f"| `#{route}` | {rates} |", *(f"{value:.1f} ms |" for value in times_ms), state, "|")
        browser.close()


if __name__ == "__main__":
    main()
