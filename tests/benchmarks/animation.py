"""Do the simulator's animations keep up with the screen? Run it on a quiet machine.

python -m tests.benchmarks.animation
"""

import numpy as np

from tests.e2e.driver import fresh_site, new_context, visit

SECONDS = 8
ROUTES = (
    "simulate",
    "simulate?friction=on&angle=90",
    "simulate?method=rk4&min-dt=1e-7",
    "simulate/double",
    "simulate/coupled",
)
# The times of the screen's refreshes, and of the moments when the pendulum was drawn anew.
WATCH = """async seconds => {
  const pen = document.querySelector("[data-panel]:not([hidden]) canvas.drawing").getContext("2d");
  const refreshes = [], paints = [];
  pen.clearRect = (...box) => (paints.push(performance.now()), Object.getPrototypeOf(pen).clearRect.apply(pen, box));
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; )
    refreshes.push(await new Promise(requestAnimationFrame));
  delete pen.clearRect;
  return [refreshes, paints];
}"""


def main():
    print("| Address | Screen refreshes /s | Pendulum drawn /s | 99 % of gaps under | Status |\n" + "|---" * 5 + "|")
    with fresh_site() as (browser, url):
        page = visit(new_context(browser), f"{url}#simulate")
        for route in ROUTES:
            page.goto(f"{url}#{route}")
            page.wait_for_timeout(3000)
            refreshes, paints = page.evaluate(WATCH, SECONDS)
            state = page.locator("[data-panel]:not([hidden]) [data-view=status]").get_attribute("data-state")
            rates = f"{len(refreshes) / SECONDS:.1f} | {len(paints) / SECONDS:.1f}"
            print(f"| `#{route}` | {rates} | {np.quantile(np.diff(paints), 0.99):.0f} ms | {state} |")
        browser.close()


if __name__ == "__main__":
    main()
