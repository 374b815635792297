"""How a run appears in the notebook's list."""

import math
import time

from pendweb.analysis.gravity import cautions_about
from pendweb.analysis.setup import Setup
from pendweb.formats.notebook import Entry, RunDetails, Summary
from pendweb.lab.view import Field, Text, View
from pendweb.words.language import measured, number, say


def run_card(entry: Entry, details: RunDetails) -> View:
    duration_s = entry.layout.duration_s if entry.layout else 0
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.created_s))
    facts = [when, f"{number(duration_s, '.0f')} s", *_setup_facts(details)]
    return {
        "run-title": Text(title_of(entry)),
        **_result(details),
        "run-facts": Text(" · ".join(facts)),
        **({"run-notes-shown": Text(entry.notes)} if entry.notes else {}),
        "run-name": Field(entry.name),
        "run-notes": Field(entry.notes),
        **({"run-series": Field(entry.series)} if details.kind == "simple" else {}),
    }


def title_of(entry: Entry) -> str:
    if entry.name.strip():
        return entry.name
    return say("Stopwatch") if entry.timing else say("Unnamed run")


def _result(details: RunDetails) -> View:
    summary = details.summary
    if not details.finished:
        return {"run-warning": Text(say("Not finished. Open it to analyse what was saved."))}
    if details.kind != "simple":
        return {"run-period": Text(say("Double pendulum") if details.kind == "double" else say("Coupled pendulums"))}
    if summary is None:
        return {"run-warning": Text(say("No result yet. Open it to analyse it."))}
    view = {"run-period": Text(f"T = {measured(summary.period_s, 's')}", summary.period_s.value)}
    if summary.g_m_s2:
        view["run-g"] = Text(f"g = {measured(summary.g_m_s2, 'm/s²')}", summary.g_m_s2.value)
    if summary.warning_count or _is_g_in_doubt(summary, details.setup):
        view["run-warning"] = Text(say("This run has warnings. Open it to read them."))
    return view


def _is_g_in_doubt(summary: Summary, setup: Setup) -> bool:
    """The stored count holds only the warnings about the swing."""
    g_m_s2 = summary.g_m_s2
    if g_m_s2 is None:
        return False
    # A stored file may hold any number, and `doubts_about` divides by it.
    return summary.small_angle_period_s is None or g_m_s2.value < 1 or bool(cautions_about(g_m_s2, setup))


def _setup_facts(details: RunDetails) -> list[str]:
    setup, amplitude_rad = details.setup, details.summary.mean_amplitude_rad if details.summary else None
    facts = [
        f"{number(100 * setup.length_m, '.5g')} cm" if setup.length_m else "",
        say("Uniform rod") if setup.shape == "rod" else "",
        f"{number(1000 * setup.bob_mass_kg, '.5g')} g" if setup.bob_mass_kg else "",
        f"{number(math.degrees(amplitude_rad), '.1f')}°" if amplitude_rad else "",
    ]
    return list(filter(None, facts))
