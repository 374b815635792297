"""The kinds of oscillator that can be measured. Each is a folder here, and is loaded when it is first chosen."""

import importlib
from dataclasses import replace
from functools import cache

from pendweb.analysis.setup import Setup
from pendweb.experiments.experiment import Experiment
from pendweb.experiments.run import Run
from pendweb.words.language import phrase

KINDS = {
    "simple": phrase("Simple pendulum"),
    "spring": phrase("Mass on a spring"),
    "double": phrase("Double pendulum"),
    "coupled": phrase("Coupled pendulums"),
}


@cache
def experiment_of(kind: str) -> Experiment:
    experiment: Experiment = importlib.import_module(f"pendweb.experiments.{kind}.experiment").EXPERIMENT
    return experiment


def as_kind(run: Run, kind: str) -> Run:
    """The same recording as another experiment's, with as much of the set-up as that has fields for."""
    values = {field.key: run.setup_value(field.key) for field in experiment_of(kind).fields.values()}
    return replace(run, kind=kind, setup=Setup(), model={}).with_setup_values(values)
