"""The form in which a student writes a report's text and chooses its sections, for a run or for a series."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from pendweb.experiments.result import OWN_TEXTS, Topic
from pendweb.formats.notebook import WriteUp
from pendweb.lab.events import Edited, Handlers, Toggled
from pendweb.lab.view import Checkbox, Field, Rows, Text, View


class WriteUpForm:
    """Its HTML is `write-up.html`. Its owner says where the write-up is stored."""

    def __init__(self, handlers: Handlers, load: Callable[[], WriteUp], save: Callable[[WriteUp], None]) -> None:
        self._load, self._save = load, save
        handlers.on(Edited, self._write, *(f"own-{name}" for name in OWN_TEXTS))
        handlers.on(Toggled, self._choose, "section-chosen")

    def view(self, topics: Iterable[Topic]) -> View:
        write_up = self._load()
        sections: dict[str, View] = {
            topic.name: {"section-chosen": Checkbox(topic.is_chosen(write_up)), "section-title": Text(topic.title)}
            for topic in topics
        }
        texts = {f"own-{name}": Field(write_up.texts.get(name, "")) for name in OWN_TEXTS}
        return {"sections": Rows(sections), **texts}

    def _write(self, event: Edited) -> None:
        write_up = self._load()
        self._save(replace(write_up, texts={**write_up.texts, event.control.removeprefix("own-"): event.text}))

    def _choose(self, event: Toggled) -> None:
        write_up = self._load()
        self._save(replace(write_up, sections={**write_up.sections, event.row: event.is_on}))
