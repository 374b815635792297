"""Stand-ins for phones, built from what their platforms' sources and bug trackers say. None copies a real device."""

import csv
import json
from pathlib import Path

import numpy as np

from tests.e2e import driver
from tests.e2e.scenes import AMPLITUDE_RAD, HELD_PATIENCE, LOOP_PERIOD_S

SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5"
IPHONE_AGENT = f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) {SAFARI} Mobile/15E148 Safari/604.1"
IPAD_AGENT = f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {SAFARI} Safari/605.1.15"
ANDROID_AGENT = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36"

# The pivot, in shares of the picture, is off centre so that a mirrored picture shows. The length is in pixels.
PENDULUM = {"pivot": (0.42, 0.05), "length": 170, "amplitude": AMPLITUDE_RAD, "period": LOOP_PERIOD_S}
# `turn` is the clockwise turn from the sensor's frame to the screen's, and `gaps` the seconds between frames.
WEBCAM = {
    "sensor": (320, 240),
    "turn": 0,
    "gaps": [1 / 30],
    "statedRate": 30,
    "hasCaptureTime": True,
    "wall": "plain",
    "pendulums": [PENDULUM],
    "lenses": [{"deviceId": "webcam", "label": "Integrated Camera (04f2:b6dd)", "isDefault": True}],
}
IPHONE = WEBCAM | {
    "system": "ios",
    "turn": 90,
    "lenses": [
        {"deviceId": "front", "label": "Front Camera", "mirrored": True},
        {"deviceId": "back", "label": "Back Camera", "isDefault": True, "torch": True},
    ],
}
IPAD = IPHONE | {"turn": 180, "hasCaptureTime": False}
ANDROID = WEBCAM | {
    "system": "android",
    "turn": 90,
    "statedRate": 60,
    "gaps": [ticks / 60 for ticks in (2, 3, 2, 3, 2)],
    "lenses": [
        {"deviceId": "front", "label": "camera2 1, facing front"},
        {"deviceId": "ultra-wide", "label": "camera2 2, facing back", "isDefault": True},
        {"deviceId": "main", "label": "camera2 0, facing back", "torch": True},
    ],
}
# Safari's workers lack the feature too. This also notes the exports of each module that is compiled, and that is run.
IOS_WORKER = """
delete WebAssembly.Suspending;
delete WebAssembly.promising;
globalThis.wasmExports = { compiled: [], run: [] };
{
  const { Module, Instance, compile, instantiate } = WebAssembly;
  const note = (list, module) => (wasmExports[list].push(...Module.exports(module).map(({ name }) => name)), module);
  WebAssembly.compile = async (bytes) => note("compiled", await compile(bytes));
  WebAssembly.Module = new Proxy(Module, { construct: (_, given) => note("compiled", new Module(...given)) });
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (_, [module, imports]) => new Instance(note("run", module), imports),
  });
  WebAssembly.instantiate = async (source, imports) => {
    const made = await instantiate(source, imports);
    return note("run", made.module ?? source), made;
  };
}"""
STOP_AT = """([seconds, stops]) => {
  const isDue = parseInt(document.querySelector(".badge:not([hidden])")?.textContent) >= seconds;
  if (isDue && stops) document.querySelector("[data-testid=stop]").click();
  return isDue;
}"""


def script(phone, **changes):
    """JavaScript that puts the phone's camera in the browser's place, on a scene that keeps its own time."""
    stand_in = Path(__file__).with_name("stand_in.js").read_text(encoding="utf-8")
    return f"{HELD_PATIENCE}\n{stand_in}\nstandIn({json.dumps(phone | changes)});"


def context_of(browser, phone, agent, **options):
    context = driver.new_context(browser, **driver.PHONE | options, user_agent=agent)
    context.add_init_script(script(phone))
    if phone["system"] == "ios":

        def as_on_ios(route):
            response = route.fetch()
            route.fulfill(response=response, body=IOS_WORKER + response.text())

        context.route("**/worker.js*", as_on_ios)
    return context


def run_for(page, seconds, stops=True):
    """Press Start, and let this much of the scene's time go by."""
    page.get_by_test_id("start").click()
    page.wait_for_function(STOP_AT, arg=[seconds, stops])


def downloaded_columns(page, *names):
    with driver.downloaded(page, page.get_by_test_id("download")).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return [np.array([float(row[name]) for row in rows if row[name]]) for name in names]
