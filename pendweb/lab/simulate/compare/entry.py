"""Which methods take part, and with what step."""

from collections.abc import Sequence
from dataclasses import replace

from pendweb.dynamics.release import MOST_STEPS
from pendweb.lab.simulate.compare.figures import COLOURS
from pendweb.lab.simulate.compare.odeint import CLASSIC, ODEINT
from pendweb.lab.simulate.forms.controls import Controls, without
from pendweb.lab.simulate.forms.pendulum import DURATION
from pendweb.lab.simulate.forms.solver import DT, EPSILON
from pendweb.lab.simulate.forms.tableau import TableauField
from pendweb.lab.simulate.method_words import CUSTOM, TITLES, title
from pendweb.lab.view import Checkbox, Part, Rows, Text, View
from pendweb.records import Refusal
from pendweb.solvers.integration import check_step_count
from pendweb.solvers.methods import METHODS
from pendweb.solvers.stepper import Method
from pendweb.words import explain

RULES = {"duration": DURATION, "dt": replace(DT, default=CLASSIC.dt_s), "epsilon": replace(EPSILON, default=1e-8)}


class EntryForm(Controls):
    """The text of "methods" is their names, joined by commas."""

    def __init__(self) -> None:
        super().__init__(RULES)
        self.picked = ["euler", "rk4", ODEINT]
        self._own = TableauField()
        self._is_overfull = False

    @property
    def names(self) -> Sequence[str]:
        return (*super().names, "methods", "tableau")

    def method(self, name: str) -> Method:
        return METHODS.get(name, self._own.method)

    def type(self, name: str, text: str) -> bool:
        if name == "tableau":
            return self._own.type(text)
        if name != "methods":
            return super().type(name, text)
        names = [known for known in TITLES if known in text.split(",")]
        self._is_overfull = len(names) > len(COLOURS)
        if not self._is_overfull:
            self.picked = names
        return not self._is_overfull

    def tick(self, method_name: str, is_ticked: bool) -> None:
        others = [name for name in self.picked if name != method_name]
        self.type("methods", ",".join([*others, method_name] if is_ticked else others))

    def view(self) -> dict[str, Part]:
        adapts = {self.method(name).error_order is not None for name in self.picked if name != ODEINT}
        parts = without(super().view(), () if True in adapts else ("epsilon",))
        rows: dict[str, View] = {
            name: {"pick": Checkbox(name in self.picked), "title": Text(title(name))} for name in TITLES
        }
        parts["methods"] = Rows(rows)
        if CUSTOM in self.picked:
            parts["tableau"] = self._own.view()
        if self._is_overfull:
            parts["methods-trouble"] = Text(explain(Refusal("too-many-methods", most=len(COLOURS))))
        try:
            if False in adapts:
                check_step_count(self.numbers["duration"] / self.numbers["dt"], MOST_STEPS)
        except Refusal as refusal:
            parts["dt"] = self.refused("dt", refusal)
        return parts
