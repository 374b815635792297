"""The method and its step control."""

from collections.abc import Sequence
from dataclasses import replace

from pendweb.lab.simulate.forms.controls import Controls, has_errors, without
from pendweb.lab.simulate.forms.tableau import TableauField
from pendweb.lab.simulate.method_words import CUSTOM, title
from pendweb.lab.view import Choice, Part
from pendweb.records import Refusal
from pendweb.solvers.integration import StepControl
from pendweb.solvers.methods import DORMAND_PRINCE, METHODS
from pendweb.solvers.run import Solver
from pendweb.solvers.stepper import Method
from pendweb.words.numbers import NumberRule

DEFAULT_METHOD = DORMAND_PRINCE.name
DT = NumberRule(0.001, least=1e-9, most=1000, positive=True)
# The last digit of a float is 1e-16 of it, so a smaller error cannot be told from rounding.
EPSILON = NumberRule(1e-12, least=1e-15, most=10, positive=True)
SAFETY = NumberRule(0.9, least=0.1, most=1, positive=True)
MAX_DT = replace(DT, default=0.1)
ADAPTIVE_ONLY = ("max-dt", "epsilon", "safety")


class SolverForm(Controls):
    def __init__(self, min_dt: NumberRule = DT, epsilon: NumberRule = EPSILON) -> None:
        rules = {"min-dt": min_dt, "max-dt": MAX_DT, "epsilon": epsilon, "safety": SAFETY}
        super().__init__(rules, {"method": (DEFAULT_METHOD, *METHODS, CUSTOM)})
        self._own = TableauField()

    @property
    def names(self) -> Sequence[str]:
        return (*super().names, "tableau")

    @property
    def method(self) -> Method:
        return METHODS.get(self.chosen["method"], self._own.method)

    @property
    def solver(self) -> Solver | None:
        """None while a field is wrong."""
        return None if has_errors(self.view()) else Solver(self.method, self._control())

    def type(self, name: str, text: str) -> bool:
        if name != "tableau":
            return super().type(name, text)
        self.chosen["method"] = CUSTOM
        return self._own.type(text)

    def view(self) -> dict[str, Part]:
        parts = without(super().view(), ADAPTIVE_ONLY if self.method.error_order is None else ())
        parts["method"] = Choice(self.chosen["method"], tuple((name, title(name)) for name in (*METHODS, CUSTOM)))
        if self.chosen["method"] == CUSTOM:
            parts["tableau"] = self._own.view()
        try:
            self._control()
        except Refusal as refusal:
            parts["min-dt"] = self.refused("min-dt", refusal)
        return parts

    def _control(self) -> StepControl:
        if self.method.error_order is None:
            return StepControl(self.numbers["min-dt"])
        return StepControl(*(self.numbers[name] for name in ("min-dt", *ADAPTIVE_ONLY)))
