"""A tableau as text that can be edited."""

from pendweb.lab.simulate.method_words import CUSTOM
from pendweb.lab.view import Field
from pendweb.records import Refusal
from pendweb.solvers.methods import RK4
from pendweb.solvers.notation import read_tableau, write_tableau
from pendweb.solvers.stepper import RungeKutta
from pendweb.words import explain


class TableauField:
    """`method` is the last tableau that could be read."""

    def __init__(self) -> None:
        self.method = RungeKutta(CUSTOM, RK4.tableau)
        self._text = write_tableau(RK4.tableau)
        self._refusal: Refusal | None = None

    def type(self, text: str) -> bool:
        self._text, self._refusal = text, None
        try:
            self.method = RungeKutta(CUSTOM, read_tableau(text))
        except Refusal as refusal:
            self._refusal = refusal
        return self._refusal is None

    def view(self) -> Field:
        return Field(self._text, explain(self._refusal) if self._refusal else "")
