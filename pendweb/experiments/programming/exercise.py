"""The exercise: write f(X, t), Euler, RK4 and the energies. Each step is checked by running it.

A wrong answer is held against the usual mistakes, so that the remark can name the one that was made.
"""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pendweb.experiments.programming.script import Script
from pendweb.experiments.simulation.odeint import CLASSIC
from pendweb.records import Caution, Floats, Refusal

STEPS = ("f", "euler", "rk4", "energies")
ARGUMENTS = {"f": "X, t", "euler": "f, X, t, dt", "rk4": "f, X, t, dt", "energies": "X"}
Rate = Callable[[Floats, float], Floats]

# Angles and speeds far from zero and from each other, so that no two mistakes give the same numbers.
STATES = np.array([[0.9, 0.4], [-0.5, 1.7], [2.1, -0.8]])
# With l = 1 m a missing l does not show, so the code's own l is changed for one trial.
OTHER_LENGTH_M = 2.5
# Short enough for the leading error to rule, and long enough to stand clear of rounding.
TRIAL_DT_S = 0.02


@dataclass
class Grading:
    """A remark for each step up to the first that is wrong, and the curves of what could be run."""

    remarks: list[Caution] = field(default_factory=list)
    passed: int = 0
    states: dict[str, Floats] = field(default_factory=dict)  # times × (θ, ω), by method
    energies: Floats | None = None  # times × (kinetic, potential, total)


def grade(script: Script) -> Grading:
    """An error in the student's functions ends the grading, and becomes the script's failure."""
    grading, code = Grading(), _Code(script.names)
    with script.running():
        for name, check in zip(STEPS, (_check_rate, _check_euler, _check_rk4, _check_energies), strict=True):
            try:
                grading.remarks.append(check(code))
            except Refusal as mistake:
                grading.remarks.append(Caution(mistake.code, mistake.facts))
                if mistake.code in ("code-unwritten", "code-arguments", "code-shape"):
                    break
            else:
                grading.passed += 1
            _draw(name, code, grading)
            if grading.passed < len(grading.remarks):
                break
    return grading


class _Code:
    """The student's names. Each function gets a copy of the state, and may return any sequence."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def constant(self, name: str, default: float) -> float:
        value = self._names.get(name)
        return float(value) if isinstance(value, int | float) and value > 0 else default

    @property
    def start(self) -> Floats:
        return _numbers("X0", self._names.get("X0"), 2)

    def call(self, name: str, size: int, *arguments: Any) -> Floats:
        if not callable(function := self._names.get(name)):
            raise Refusal("code-unwritten", name=name)
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            raise Refusal("code-arguments", name=name, arguments=ARGUMENTS[name]) from None
        return _numbers(
            name, function(*(each.copy() if isinstance(each, np.ndarray) else each for each in arguments)), size
        )

    def rate(self, state: Floats, time_s: float) -> Floats:
        return self.call("f", 2, np.asarray(state, dtype=np.float64), time_s)

    def step(self, method: str, rate: Rate, state: Floats, time_s: float, dt_s: float) -> Floats:
        return self.call(method, 2, rate, state, time_s, dt_s)

    @contextmanager
    def with_length(self, length_m: float) -> Iterator[None]:
        before, self._names["l"] = self._names.get("l", 1), length_m
        try:
            yield
        finally:
            self._names["l"] = before


def _numbers(name: str, value: Any, size: int) -> Floats:
    if value is None or value is ... or (isinstance(value, list | tuple) and any(part is ... for part in value)):
        raise Refusal("code-unwritten", name=name)
    try:
        return np.array(value, dtype=np.float64).reshape(size)
    except (TypeError, ValueError):
        raise Refusal("code-shape", name=name, count=size) from None


def _name_the_mistake(found: Floats, right: Floats, mistakes: Mapping[str, Any], otherwise: str) -> None:
    """Nothing happens if the answer is right. A g of 9.8 for 9.81 is no mistake."""
    for code, answer in {"": right, **mistakes}.items():
        if np.allclose(found, answer, rtol=2e-3, atol=1e-9):
            if code:
                raise Refusal(code)
            return
    raise Refusal(otherwise)


def _check_rate(code: _Code) -> Caution:
    (angle, speed), g = STATES.T, code.constant("g", 9.81)

    def rates() -> Floats:
        return np.array([code.rate(state, 0.3) for state in STATES]).T

    found, pull = rates(), -g * np.sin(angle)
    if np.allclose(found[1], speed):
        raise Refusal("f-swapped")
    if not np.allclose(found[0], speed):
        raise Refusal("f-first")
    mistakes = {
        "f-sign": -pull,
        "f-degrees": -g * np.sin(np.radians(angle)),
        "f-to-degrees": -g * np.sin(np.degrees(angle)),
        "f-small-angle": -g * angle,
        "f-cosine": -g * np.cos(angle),
        "f-inverted": pull / g**2,
        "f-root": pull / math.sqrt(g),
    }
    if code.constant("l", 1) != 1 or abs(g - 9.81) > 0.02:
        raise Refusal("code-constants")
    _name_the_mistake(found[1], pull, mistakes, "f-wrong")
    with code.with_length(OTHER_LENGTH_M):
        if np.allclose(rates()[1], pull * OTHER_LENGTH_M):
            raise Refusal("f-length")
    _name_the_mistake(code.start, np.array(CLASSIC.release.state), {"start-degrees": (10, 0)}, "start-wrong")
    return Caution("f-right")


def _pendulum(state: Floats, _time_s: float) -> Floats:
    return np.array([state[1], -9.81 * math.sin(state[0])])


def _check_euler(code: _Code) -> Caution:
    state, dt_s = STATES[0], 0.1
    slope = _pendulum(state, 0)
    angle, speed = state + dt_s * slope
    found = code.step("euler", _pendulum, state, 0, dt_s)
    mistakes = {
        "step-no-dt": state + slope,
        "step-only-change": dt_s * slope,
        "step-backwards": state - dt_s * slope,
        "step-stands-still": state,
        "euler-updated": (state[0] + dt_s * speed, speed),
    }
    if np.allclose(found, (angle, state[1] + dt_s * _pendulum(np.array([angle, speed]), 0)[1])):
        raise Refusal("euler-updated")
    _name_the_mistake(found, np.array([angle, speed]), mistakes, "euler-wrong")
    return Caution("euler-right")


def _check_rk4(code: _Code) -> Caution:
    state, tiny_s = STATES[0], 1e-6
    after = code.step("rk4", _pendulum, state, 0, tiny_s)
    if np.allclose(after, 0, atol=1e-3):
        raise Refusal("step-only-change")
    if not np.allclose(after, state, atol=1e-3):
        raise Refusal("step-no-dt")
    weights = (after - state) / (tiny_s * _pendulum(state, 0))
    if np.allclose(weights, 0):
        raise Refusal("step-stands-still")
    if np.allclose(weights, weights[0], rtol=1e-3) and abs(weights[0] - 1) > 1e-3:
        raise Refusal("rk4-weights", total=float(weights[0]))
    if (order := _observed_order(code, _pendulum)) < 4:
        raise Refusal("rk4-order", order=order)
    if _observed_order(code, lambda state, time_s: _pendulum(state, time_s) + math.sin(3 * time_s + 1)) < 4:
        return Caution("rk4-time")
    return Caution("rk4-right")


def _observed_order(code: _Code, rate: Rate) -> int:
    """Richardson's estimate: a step of order p differs from two half steps by a multiple of dt^(p+1)."""

    def difference(dt_s: float) -> float:
        halfway = code.step("rk4", rate, STATES[0], 0, dt_s / 2)
        halves = code.step("rk4", rate, halfway, dt_s / 2, dt_s / 2)
        return float(np.linalg.norm(code.step("rk4", rate, STATES[0], 0, dt_s) - halves))

    coarse, fine = difference(TRIAL_DT_S), difference(TRIAL_DT_S / 2)
    return max(0, round(math.log2(coarse / fine)) - 1) if 0 < fine < coarse < math.inf else 0


def _check_energies(code: _Code) -> Caution:
    (angle, speed), g, mass_kg = STATES.T, code.constant("g", 9.81), code.constant("m", 1)

    def energies() -> Floats:
        """With the potential counted from the lowest point, wherever the student put its zero."""
        lowest = code.call("energies", 3, np.zeros(2))
        return (np.array([code.call("energies", 3, state) for state in STATES]) - lowest * (0, 1, 1)).T / mass_kg

    (kinetic, potential, total), height = energies(), 1 - np.cos(angle)
    if np.allclose(potential, speed**2 / 2):
        raise Refusal("energies-swapped")
    _name_the_mistake(kinetic, speed**2 / 2, {"kinetic-half": speed**2, "kinetic-square": speed / 2}, "kinetic-wrong")
    mistakes = {
        "potential-sign": -g * height,
        "potential-small-angle": g * angle**2 / 2,
        "potential-sine": g * np.sin(angle),
        "f-degrees": g * (1 - np.cos(np.radians(angle))),
    }
    _name_the_mistake(potential, g * height, mistakes, "potential-wrong")
    if not np.allclose(total, kinetic + potential):
        raise Refusal("total-wrong")
    with code.with_length(OTHER_LENGTH_M):
        if np.allclose(energies()[0], OTHER_LENGTH_M * speed**2 / 2):
            raise Refusal("kinetic-length")
    return Caution("energies-right")


def _draw(step: str, code: _Code, grading: Grading) -> None:
    """Also what is wrong, since the curve shows what the mistake does. One that blows up ends there."""
    time_s = CLASSIC.report_times_s()
    with np.errstate(all="ignore"):
        if step == "energies":
            grading.energies = np.array([code.call(step, 3, state) for state in grading.states["rk4"]])
        elif step != "f":
            states = [code.start]
            while len(states) < len(time_s) and np.abs(states[-1]).max() < 1e3:
                states.append(code.step(step, code.rate, states[-1], float(time_s[len(states) - 1]), CLASSIC.dt_s))
            grading.states[step] = np.array(states)
