"""The kinds of oscillator that can be measured. Each is a folder here, and is loaded when it is first chosen."""

import importlib
from functools import cache

from pendweb.experiments.experiment import Experiment
from pendweb.words.language import phrase

KINDS = {
    "simple": phrase("Simple pendulum"),
    "double": phrase("Double pendulum"),
    "coupled": phrase("Coupled pendulums"),
}


@cache
def experiment_of(kind: str) -> Experiment:
    experiment: Experiment = importlib.import_module(f"pendweb.experiments.{kind}.experiment").EXPERIMENT
    return experiment
