"""The CSV of a double pendulum: the measured angles, and beside them all that they were compared with."""

import math

import numpy as np

from pendweb.analysis.pairs.comparison import Comparison
from pendweb.analysis.pairs.samples import PairSamples
from pendweb.analysis.pairs.trials import Trial
from pendweb.dynamics.simple import wrapped
from pendweb.experiments.double.own_curve import own_angles_rad
from pendweb.experiments.pairs.angles import CSV_HEADER, Angles
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.notebook import OwnCurve
from pendweb.records import Floats

SPREAD = "spread"


def comparison_table(angles: Angles, comparison: Comparison, own: OwnCurve | None) -> CsvTable:
    """The further cells are filled from each compared release on, and count from the same zero as the row's angles."""
    curves, recordings = _curves(comparison, own), [PairSamples.of(trial) for trial in angles.trials]
    added = [np.full((1 + 2 * len(curves), len(recording)), np.nan) for recording in recordings]
    for trial in comparison.repeats.trials:
        misfits = [_misfit_rad(trial, recording) for recording in recordings]
        for recording, cells, misfit in zip(recordings, added, misfits, strict=True):
            if misfit == min(misfits):
                since_s = recording.time_s - trial.released_s
                rows = (since_s >= 0) & (since_s <= trial.samples.time_s[-1] + recording.interval_s / 2)
                zero_rad = _zero_rad(comparison, recording.angles_rad[:, rows][:, 0])
                values = (curve.at(since_s[rows]) + zero_rad * (name != SPREAD) for name, curve in curves.items())
                cells[:, rows] = np.vstack([since_s[rows], *map(np.degrees, values)])
    header = *CSV_HEADER, "since_release_s", *(f"{name}_{link}_deg" for name in curves for link in ("upper", "lower"))
    tables = (
        np.vstack([it.time_s, np.degrees(it.angles_rad), cells]) for it, cells in zip(recordings, added, strict=True)
    )
    # An empty cell would stop a script that reads every cell as a number.
    return header, [["nan" if math.isnan(it) else it for it in row] for table in tables for row in table.T.tolist()]


def _curves(comparison: Comparison, own: OwnCurve | None) -> dict[str, PairSamples]:
    repeats, forecast = comparison.repeats, comparison.forecast
    time_s = repeats.mean.time_s
    models = {"fitted": comparison.fitted, "frictionless": comparison.frictionless, "model": comparison.of_rig}
    curves = {name: PairSamples(time_s, model.states[:2]) for name, model in models.items() if model}
    if forecast:
        for edge in ("low95", "low68", "median", "high68", "high95"):
            edges = [getattr(band, edge)[1:] for band in (forecast.angle1_rad, forecast.angle2_rad)]
            curves[f"band_{edge}"] = PairSamples(forecast.time_s[1:], np.array(edges))
    if repeats.deviation_rad is not None:
        curves |= {"mean": repeats.mean, SPREAD: PairSamples(time_s, repeats.deviation_rad)}
    return curves | {"own": PairSamples(time_s, own_angles_rad(own, comparison, time_s))} if own else curves


def _misfit_rad(trial: Trial, recording: PairSamples) -> float:
    """Least for the recording that the trial was cut from."""
    if len(recording) < 2:
        return math.inf
    there_rad = np.interp(trial.recording.time_s, recording.time_s, recording.angles_rad[1])
    return float(np.abs(wrapped(there_rad - trial.recording.angles_rad[1])).mean())


def _zero_rad(comparison: Comparison, released_rad: Floats) -> Floats:
    """The models count from where the links hang, and a recording may begin whole turns from there."""
    hanging_rad = comparison.fit.fitted.zero_rad
    apart_rad = released_rad - hanging_rad - comparison.repeats.start[:2]
    return np.asarray(hanging_rad + apart_rad - wrapped(apart_rad))[:, None]
