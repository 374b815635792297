"""The sample's true values beside the measured ones."""

import math

from pendweb.formats.figures import Table
from pendweb.lab.results import MeasuredRun
from pendweb.lab.results.headline import final_readouts
from pendweb.synthetic import SAMPLE_GRAVITY_M_S2, Film
from pendweb.words.language import number, say


def truth_table(film: Film, run: MeasuredRun) -> Table:
    truth, readouts = film.truth(run.swing.start_s, run.swing.end_s), final_readouts(run)
    true_values = {
        "period": (say("Period"), f"{number(truth.period_s, '.6f')} s"),
        "small-angle-period": (say("Small-angle period"), f"{number(truth.small_angle_period_s, '.6f')} s"),
        "amplitude": (say("Amplitude"), f"{number(math.degrees(truth.amplitude_rad), '.2f')}°"),
        "damping": (say("Damping"), f"{number(truth.damping_per_s, '.5f')} s⁻¹"),
        "g": ("g", f"{number(SAMPLE_GRAVITY_M_S2, '.3f')} m/s²"),
    }
    rows = tuple((label, true_value, readouts[name].text) for name, (label, true_value) in true_values.items())
    return Table(("", say("True"), say("Measured")), rows)
