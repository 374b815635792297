"""The phone as the bob, against the truth: python -m tests.benchmarks.sensor [--browser]

Seeded readings go through the analysis alone. With --browser, two swings are also played in real time through
Chromium's emulated sensors, which needs a machine that is otherwise idle.
"""

import sys
import time

import numpy as np

from pendweb.analysis.gyroscope import angle_from_rates
from pendweb.analysis.swing import measure_swing
from tests.e2e import driver
from tests.gyroscopes import swinging_phone

SEEDS = range(100, 140)


def seeded():
    rows = []
    for seed in SEEDS:
        phone = swinging_phone(seed, handled=seed % 2 == 1, jitter_s=0.002)
        signal = angle_from_rates(phone.time_s, phone.rates_rad_s, "sensor", phone.down)
        swing = measure_swing(signal).with_scale_uncertainty(signal.scale_uncertainty)
        period, true_rad = swing.small_angle_period_s, phone.amplitude_rad(swing.start_s)
        off_s = period.value - phone.period_s
        rows.append((off_s / phone.period_s, off_s / period.uncertainty, swing.amplitude_rad.value / true_rad - 1))
    period, deviations, amplitude = np.abs(rows).max(axis=0)
    print(
        f"Worst of {len(rows)}: {1e6 * period:.0f} ppm, {deviations:.1f} deviations, amplitude {100 * amplitude:.2f} %"
    )


def emulated(page, phone):
    session = page.context.new_cdp_session(page)

    def give(sensor, values):
        reading = {"xyz": dict(zip("xyz", map(float, values), strict=True))}
        session.send("Emulation.setSensorOverrideReadings", {"type": sensor, "reading": reading})

    at_rest = {"gyroscope": np.zeros(3), "accelerometer": -9.8 * phone.down, "linear-acceleration": np.zeros(3)}
    for sensor, values in at_rest.items():
        session.send("Emulation.setSensorOverrideEnabled", {"enabled": True, "type": sensor})
        give(sensor, values)
    page.get_by_test_id("sensor-on").click()
    page.get_by_test_id("start").click()
    page.wait_for_selector("#status[data-state=running]")
    start_s = time.monotonic()
    while (now_s := time.monotonic() - start_s) < 30:
        give("gyroscope", [np.interp(now_s, phone.time_s, rates) for rates in phone.rates_rad_s])
        time.sleep(0.008)
    page.get_by_test_id("stop").click()
    if driver.outcome(page) == "failed":
        return page.get_by_test_id("status").inner_text()
    period, amplitude = (page.get_by_test_id(name) for name in ("small-angle-period", "amplitude"))
    period_off = float(period.get_attribute("data-value")) / phone.period_s - 1
    amplitude_off = float(amplitude.get_attribute("data-value")) / phone.amplitude_rad(0) - 1
    shown = " ".join([*period.inner_text().split(), *driver.part(page, "warnings").all_inner_texts()])
    return f"{1e6 * period_off:+.0f} ppm, amplitude {100 * amplitude_off:+.2f} %; shown as {shown}"


if __name__ == "__main__":
    seeded()
    if "--browser" in sys.argv:
        with driver.fresh_site() as (browser, url):
            for degrees in (5, 40):
                with driver.new_context(browser, **driver.PHONE) as context:
                    phone = swinging_phone(degrees, amplitude_deg=degrees, jitter_s=0)
                    print(f"{degrees}° in Chromium:", emulated(driver.visit(context, url), phone))
