"""The teacher writes a task, starting from a ready one."""

from typing import Any

from pendweb.experiments.classroom import task as tasks
from pendweb.experiments.classroom.task import CAN_BE_PLAYED, CAN_VARY, Aim, Task, ready_texts
from pendweb.formats.notebook import new_id
from pendweb.lab.events import Edited, Handlers, Toggled
from pendweb.lab.view import Checkbox, Choice, Field, Part, Shown, View
from pendweb.words.language import phrase, say

VARIED = {
    "length": phrase("Length"),
    "amplitude": phrase("Amplitude"),
    "mass": phrase("Mass"),
    "own": phrase("Something else"),
}
TEXTS = {
    "task-title": ("title", tasks.LONGEST_TITLE),
    "task-instructions": ("instructions", tasks.LONGEST_INSTRUCTIONS),
    "task-own-name": ("own_name", tasks.LONGEST_NAME),
    "task-own-unit": ("own_unit", tasks.LONGEST_UNIT),
}


class TaskForm:
    """What the teacher has typed outlasts a change of experiment. The rest follows the ready task."""

    def __init__(self, handlers: Handlers) -> None:
        self._chosen = {"task-aim": "gravity", "task-varied": "", "task-place": "lab"}
        self._typed: dict[str, str] = {}
        self._hides_answers, self._was_refused = True, False
        handlers.on(Edited, self._choose, *self._chosen)
        handlers.on(Edited, self._type, *TEXTS)
        handlers.on(Toggled, self._hide, "task-hides")

    def task(self) -> Task | None:
        """With a new id, so that two classes that do the same task are not pooled."""
        self._was_refused = bool(self._missing())
        fields: dict[str, Any] = {name: text.strip() for name, text in self._texts().items()}
        fields |= {"aim": self._aim, "varied": self._varied, "hides_answers": self._hides_answers}
        fields |= {"place": self._chosen["task-place"]} if self._can_be_played else {}
        fields |= {} if self._varied == "own" else {"own_name": "", "own_unit": ""}
        return None if self._was_refused else Task(new_id()[:8], **fields)

    def view(self) -> View:
        texts, missing = self._texts(), self._missing() * self._was_refused
        view: dict[str, Part] = {
            "task-form": Shown(),
            "task-aim": Choice(self._aim),
            "task-varied": Choice(self._varied, tuple((name, say(VARIED[name])) for name in CAN_VARY[self._aim])),
            "task-hides": Checkbox(self._hides_answers),
        }
        for control, (name, _) in TEXTS.items():
            if self._varied == "own" or not name.startswith("own"):
                view[control] = Field(texts[name], say("Fill this in.") * (name in missing))
        return view | ({"task-place": Choice(self._chosen["task-place"])} if self._can_be_played else {})

    @property
    def _aim(self) -> Aim:
        return next((aim for aim in CAN_VARY if aim == self._chosen["task-aim"]), "gravity")

    @property
    def _varied(self) -> str:
        possible = CAN_VARY[self._aim]
        return self._chosen["task-varied"] if self._chosen["task-varied"] in possible else possible[0]

    @property
    def _can_be_played(self) -> bool:
        return self._aim in CAN_BE_PLAYED and self._varied != "own"

    def _texts(self) -> dict[str, str]:
        return ready_texts(self._aim) | self._typed

    def _missing(self) -> list[str]:
        needed = ("title", "own_name") if self._varied == "own" else ("title",)
        return [name for name in needed if not self._texts()[name].strip()]

    def _choose(self, event: Edited) -> None:
        self._chosen[event.control] = event.text

    def _type(self, event: Edited) -> None:
        name, most = TEXTS[event.control]
        self._typed[name] = event.text[:most].encode(errors="ignore").decode()

    def _hide(self, event: Toggled) -> None:
        self._hides_answers = event.is_on
