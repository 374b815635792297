"""How a run of any kind appears in the notebook's list."""

import math
import time

from pendweb.experiments.kinds import KINDS
from pendweb.experiments.run import title_of
from pendweb.formats.notebook import Entry, Findings, Rival, RunDetails
from pendweb.lab.view import Button, Field, Part, Rows, Sentences, Shown, Text, View
from pendweb.words.answers import only_shown
from pendweb.words.language import headline_text, number, readout_text, say, translated

RIVAL_PARTS = ("name", "series", "run", "timing", "cells", "columns", "graph")


def run_card(entry: Entry, details: RunDetails) -> View:
    findings, duration_s = entry.findings, entry.layout.duration_s if entry.layout else 0
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.created_s))
    readouts = {
        each.name: {"run-label": Text(translated(each.label)), "run-readout": Text(headline_text(each), each.value)}
        for each in only_shown(findings.headline if findings else ())
    }
    view: dict[str, Part] = {
        "run-title": Text(title_of(entry)),
        "run-readouts": Rows(readouts),
        "run-facts": Text(
            " · ".join([when, f"{number(duration_s, '.0f')} s", *_facts(details, findings), *_kept(entry)])
        ),
        "run-name": Field(entry.name),
        "run-notes": Field(entry.notes),
    }
    if warning := _warning(details, findings):
        view["run-warning"] = Text(warning)
    if entry.notes:
        view["run-notes-shown"] = Text(entry.notes)
    if findings and findings.summary:
        view["run-series"] = Field(entry.series)
    if entry.rivals:
        view |= {"run-conflict": Shown(), **rival_view(entry)}
    return view


def rival_view(entry: Entry) -> View:
    rival = entry.rivals[0]
    about = _about(rival) if entry.run else (title_of(entry), *_about(rival))
    return {"run-rival": Sentences(about), **({"rival-take": Button()} if _offers_a_choice(rival) else {})}


def _warning(details: RunDetails, findings: Findings | None) -> str:
    if not details.finished:
        return say("Not finished. Open it to analyse what was saved.")
    if findings is None:
        return say("No result yet. Open it to analyse it.")
    if not findings.headline:
        return say("This run gave no result. Open it to see why.")
    return say("This run has warnings. Open it to read them.") if findings.is_doubtful else ""


def _facts(details: RunDetails, findings: Findings | None) -> list[str]:
    setup, amplitude_rad = details.setup, findings.summary.mean_amplitude_rad if findings and findings.summary else None
    facts = [
        "" if details.kind == "simple" else say(KINDS.get(details.kind, "")),
        f"{number(100 * setup.length_m, '.5g')} cm" if setup.length_m else "",
        say("Uniform rod") if setup.shape == "rod" else "",
        f"{number(1000 * setup.bob_mass_kg, '.5g')} g" if setup.bob_mass_kg else "",
        f"{number(math.degrees(amplitude_rad), '.1f')}°" if amplitude_rad else "",
        say("Slow motion ×{factor:g}", factor=setup.slowed) if setup.slowed not in (None, 1) else "",
        say("{start:.1f} to {end:.1f} s", start=details.span_s[0], end=details.span_s[1]) if details.span_s else "",
    ]
    return list(filter(None, facts))


def _kept(entry: Entry) -> list[str]:
    """So that nobody exports a picture of the room without knowing."""
    return [say("With a picture")] if entry.write_up and entry.write_up.photo else []


def _offers_a_choice(rival: Rival) -> bool:
    return any(getattr(rival, part) is not None for part in RIVAL_PARTS)


def _typed_values(rival: Rival) -> str:
    values = [f"{column.name} {column.unit} {column.formula}".strip() for column in rival.columns or ()]
    if timing := rival.timing:
        values += [f"{number(100 * timing.length_m)} cm"] if timing.length_m else []
        values += [f"{number(time_s)} s" for time_s in timing.times_s]
    values += [cell.text or " ".join(map(number, cell.values)) for cell in (rival.cells or {}).values()]
    return " · ".join(filter(None, values))


def _about(rival: Rival) -> tuple[str, ...]:
    sentences = []
    if rival.is_another_recording:
        sentences.append(say("This is the other copy, with another recording. It is left out of its series."))
    if rival.name is not None:
        sentences.append(say("The other copy is called “{name}”.", name=rival.name))
    if rival.series is not None:
        sentences.append(say("The other copy is in the series “{name}”.", name=rival.series))
    if rival.run:
        readouts = [readout_text(each) for each in only_shown(rival.findings.headline)] if rival.findings else []
        facts = " · ".join([*_facts(rival.run, rival.findings), *readouts])
        sentences.append(say("The other copy has another set-up or stretch: {facts}", facts=facts or "—"))
    if values := _typed_values(rival):
        sentences.append(say("The other copy has: {values}", values=values))
    if rival.graph:
        sentences.append(say("The other copy has another graph."))
    if rival.notes_were_joined:
        sentences.append(say("The notes of both are kept."))
    return tuple(sentences)
