"""The report of the run on show: the student's text, their choice of sections, and a photo if they ask for one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pendweb.formats.notebook import WriteUp
from pendweb.formats.svg import drawing_svg, svg_text
from pendweb.lab.downloads import file_stem, report_download
from pendweb.lab.events import Command, Effect, Event, Handlers, Pressed, Toggled
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.view import Button, Checkbox, Part, Shown, View
from pendweb.lab.write_up import WriteUpForm

# Sharp at the size of a postcard, and a small part of a notebook.
PHOTO_SIDE_PX = 800


@dataclass(frozen=True)
class PhotoTaken(Event):
    key: str  # the id of its run
    jpeg_base64: str


class RunReport:
    def __init__(self, handlers: Handlers, acquisition: Acquisition) -> None:
        self._acquisition = acquisition
        self._form = WriteUpForm(handlers, self._load, self._save)
        self._removed_photos: dict[str, str] = {}  # so that a stray tap can be undone when the film is long closed
        self._unfolded_at = ""  # the id of a run, since the form would push the next one's fields off the screen
        handlers.on(Toggled, self._unfold, "write-up")
        handlers.on(Pressed, self._download, "report", "written-report")
        handlers.on(Pressed, self._take_photo, "photo-take")
        handlers.on(Pressed, self._remove_or_restore_photo, "photo-remove", "photo-restore")
        handlers.on(PhotoTaken, lambda event: self._set_photo(event.key, event.jpeg_base64))

    def view(self) -> View:
        acquisition, result = self._acquisition, self._acquisition.result
        if result is None:
            return {}
        save = Button(enabled=acquisition.phase == "done")
        is_unfolded = self._unfolded_at == acquisition.run_id
        view: dict[str, Part] = {"report": save, "written-report": save, "write-up": Checkbox(is_unfolded)}
        if self._load().photo:
            view |= {"photo-kept": Shown(), "photo-remove": Button()}
        elif acquisition.picture.still():
            view |= {"photo-offer": Shown(), "photo-take": Button()}
        elif acquisition.run_id in self._removed_photos:
            view["photo-restore"] = Button()
        return {**view, **self._form.view(result.report_topics())}

    def _unfold(self, event: Toggled) -> None:
        self._unfolded_at = self._acquisition.run_id if event.is_on else ""

    def _load(self, run_id: str = "") -> WriteUp:
        entry = self._acquisition.store.entries.get(run_id or self._acquisition.run_id)
        return entry.write_up if entry and entry.write_up else WriteUp()

    def _save(self, write_up: WriteUp, run_id: str = "") -> None:
        store = self._acquisition.store
        if entry := store.entries.get(run_id or self._acquisition.run_id):
            store.put(replace(entry, write_up=write_up))

    def _download(self, _: Pressed) -> Sequence[Effect]:
        result = self._acquisition.result
        return (report_download(f"{file_stem(result.run.name)}-report", result.report(self._load())),) if result else ()

    def _take_photo(self, _: Pressed) -> Sequence[Effect]:
        acquisition = self._acquisition
        if not (acquisition.result and (still := acquisition.picture.still())):
            return ()
        picture, drawing = still
        trail = replace(drawing, shapes=acquisition.result.trail(acquisition.picture.time_s) + drawing.shapes)
        scale = PHOTO_SIDE_PX / max(drawing.width, drawing.height)
        size_px = {"width": round(scale * drawing.width), "height": round(scale * drawing.height)}
        svg = drawing_svg(trail)
        svg.attrib |= {side: str(length) for side, length in size_px.items()}
        order = {"key": acquisition.run_id, "picture": picture, "svg": svg_text(svg)}
        return (Command("images.takePhoto", order | size_px),)

    def _remove_or_restore_photo(self, event: Pressed) -> None:
        run_id = self._acquisition.run_id
        if event.control == "photo-restore":
            self._set_photo(run_id, self._removed_photos.get(run_id, ""))
        elif photo := self._load().photo:
            self._removed_photos[run_id] = photo
            self._set_photo(run_id, "")

    def _set_photo(self, run_id: str, jpeg_base64: str) -> None:
        self._save(replace(self._load(run_id), photo=jpeg_base64), run_id)
