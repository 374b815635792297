"""One entry of each kind. `version-1.json` holds what the first release knew of them."""

import numpy as np

from pendweb.analysis.setup import Setup
from pendweb.analysis.stopwatch import Timing
from pendweb.formats.figures import Readout
from pendweb.formats.notebook import Contents, Entry, Findings, Rival, RunDetails, Summary, TableChoices
from pendweb.formats.notebook.samples import packed
from pendweb.records import AnglePair, Caution, Quantity, Signal, Track

TIME_S = np.arange(80) / 10
ANGLE_RAD = 0.2 * np.cos(np.pi * TIME_S)
PERIOD_S = Quantity(2.0, 0.001)


def run_entry(entry_id, recording, details, table_data=b"", **written):
    contents = Contents(recording, table_data)
    return Entry(entry_id, 1.7e9, run=details, layout=packed(contents)[0], **written), contents


def examples():
    x_px, y_px = 320 + 400 * np.sin(ANGLE_RAD), 400 * np.cos(ANGLE_RAD)
    track = Track(TIME_S, x_px, y_px, (640, 480), 9.5, np.zeros((80, 2)), "capture")
    summary = Summary(PERIOD_S, Quantity(1.995, 0.001), 0.2, Quantity(9.82, 0.01))
    details = RunDetails(setup=Setup(length_m=0.99, bob_mass_kg=0.05), span_s=(0.0, 7.9))
    findings = Findings((Readout("period", "Period", "s").of(PERIOD_S),), False, summary)
    rivals = (Rival("Other name", run=RunDetails(table=TableChoices("a.csv", {"unit": "deg"})), findings=findings),)
    signal = Signal(TIME_S, ANGLE_RAD, "angle", (Caution("table-assumed-radians", {"column": "θ"}),))
    pairs = (AnglePair(TIME_S[:8], ANGLE_RAD[:8], -ANGLE_RAD[:8]),) * 2
    return [
        run_entry("filmed", track, details, name="Pêndulo", notes="Steel ball\nTwo strings", findings=findings),
        run_entry("cut-short", signal, RunDetails(finished=False), b"t,x", series="Others", rivals=rivals),
        run_entry("coupled", pairs, RunDetails("coupled", model={"length_m": 0.5, "compare": "on"}), series="Others"),
        (Entry("timed", 1.7e9, timing=Timing((10.0, 10.1), 10, length_m=0.25)), None),
        (Entry("slipped", 1.7e9, left_out=True, timing=Timing((12.0,), 10, length_m=0.5)), None),
    ]
