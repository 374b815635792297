"""The three experiments of SimuFísica's Pendulum Tracker paper, as compressed films measured in the built page.

Run `python -m tests.benchmarks.published`. The films are kept in the temporary folder for the next run.
"""

import math
from dataclasses import replace

import numpy as np
from playwright.sync_api import expect

from tests.benchmarks.film_cache import film_file
from tests.e2e import driver
from tests.e2e.driver import control, part, value_of
from tests.tracks import film_of

LATITUDE_DEG, G_M_S2 = -10.88, 9.7821671
SERIES_LENGTHS_CM = (20, 30, 45, 60, 80, 100)
PLOTTED_MODELS = """
import json
from pendweb.web.worker import laboratory
blocks = laboratory._shown["measure"]["topics"].views["models"]["blocks"].views.values()
*models, _ = next(block["block-plot"] for block in blocks if "block-plot" in block).curves
json.dumps([(model.label, model.x.tolist(), model.y.tolist()) for model in models])
"""


def experiment(length_cm, degrees, duration_s):
    return replace(film_of(length_cm / 100, degrees, 0.005, duration_s, G_M_S2), seed=round(10 * length_cm))


def measure(page, film, length_cm):
    """As a student does it: type the length, open the film, wait."""
    control(page, "edit-next").click()
    control(page, "length").fill(str(length_cm))
    page.get_by_test_id("file").set_input_files(film_file(film))
    expect(page.get_by_test_id("status")).not_to_have_attribute("data-state", "done")
    page.wait_for_selector("#status[data-state=done], #status[data-state=failed]", timeout=0)
    assert driver.outcome(page) == "done"
    if part(page, "warnings").is_visible():
        print(f"  Warning at {length_cm} cm: {shown(page, 'warnings')}")


def shown(page, name):
    return " ".join(part(page, name).inner_text().split())


def first_finding(page, topic_name):
    """Unfolds the topic."""
    topic = part(page, "topics").locator(f"[data-key={topic_name}]")
    topic.locator("summary").click()
    return topic.locator("[data-state=finding]:visible").first.inner_text()


def give_the_place(page):
    part(page, "setup").locator("summary").click()
    control(page, "latitude").fill(str(LATITUDE_DEG))


def one_period(page):
    film = experiment(45.8, 11.5, 60)
    give_the_place(page)
    measure(page, film, 45.8)
    control(page, "all-digits").click()
    truth = film.truth()
    print("45.8 cm from 11.5°, 60 s. Published: 1.3630 ± 0.0004 s, against 1.3595 s from theory.")
    print(" ", first_finding(page, "spectrum"))
    for name, true in (
        ("period", truth.period_s),
        ("small-angle-period", truth.small_angle_period_s),
        ("g", G_M_S2),
    ):
        error_ppm = 1e6 * (value_of(page, name) / true - 1)
        print(f"  {name}: {shown(page, name)} (true {true:.7f}, off by {error_ppm:+.1f} ppm)")


def many_lengths(page):
    for length_cm in SERIES_LENGTHS_CM:
        measure(page, experiment(length_cm, 10, 20), length_cm)
    page.get_by_role("link", name="Notebook").click()
    expect(part(page, "row-used")).to_have_count(len(SERIES_LENGTHS_CM))
    print("Six lengths from 10°, 20 s each. Published: exponent 0.499 ± 0.003, g 9.7 ± 0.2 m/s².")
    print(f"  exponent: {value_of(page, 'series-exponent'):.6f}, shown as {shown(page, 'series-exponent')}")
    g = value_of(page, "series-g")
    print(f"  g: {g:.5f}, off by {100 * (g / G_M_S2 - 1):+.4f} %, shown as {shown(page, 'series-g')}")


def long_decay(page):
    film = experiment(31.2, 6.3, 150)
    give_the_place(page)
    measure(page, film, 31.2)
    print("31.2 cm from 6.3°, 150 s. Published: γ 0.005 s⁻¹, out of phase by 120 s.")
    print(f"  damping: {shown(page, 'damping')}\n  {first_finding(page, 'models')}")
    track, pivot = film.true_track(), film.scene.pivot_px
    true_rad = np.arctan2(track.x_px - pivot.real, track.y_px - pivot.imag)
    for label, time_s, angle_deg in driver.in_engine(page, PLOTTED_MODELS):
        phase_rad = largest_phase_error(
            np.array(time_s), np.array(angle_deg), np.interp(time_s, track.time_s, true_rad)
        )
        print(f"  {label}: at most {phase_rad:.4f} rad out of phase with the true motion")


def largest_phase_error(time_s, model, true):
    """Over pieces of five seconds, by comparing the two at the swing's own frequency."""
    turning = np.exp(-2j * math.pi * time_s / (2 * math.pi * math.sqrt(0.312 / G_M_S2)))
    pieces = np.array_split(np.arange(len(time_s)), round(time_s[-1] / 5))
    phasors = [(np.hanning(len(piece)) * turning[piece], piece) for piece in pieces]
    return max(abs(np.angle((wave @ model[piece]) / (wave @ true[piece]))) for wave, piece in phasors)


if __name__ == "__main__":
    with driver.fresh_site() as (browser, url):
        for recreate in (one_period, many_lengths, long_decay):
            with driver.new_context(browser) as context:
                recreate(driver.visit(context, url))
