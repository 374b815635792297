"""Whatever a student does, in any order: no recording is lost, no other run changes, and what is shown is stored."""

from contextlib import contextmanager

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pendweb.formats.notebook import read_entry, read_notebook
from pendweb.formats.notebook.samples import unpacked
from pendweb.lab.events import SpanChosen
from pendweb.lab.measure.camera_source import CameraOn
from tests.lab.device import Device
from tests.lab.measure.rig import BLANKS, MP4, SIZE_PX, Rig, swing_table, use_known_tracker

PICKS = st.integers(0, 99)
TYPING = st.tuples(st.just("length"), st.sampled_from(["25", "99.4", "", "x"])) | st.tuples(
    st.just("slowed"), st.sampled_from(["2", ""])
)


class Student(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.patch = pytest.MonkeyPatch()
        use_known_tracker(self.patch)
        self.rig = Rig()
        self.recordings, self.backups = {}, []  # each run's fingerprint by its id, and exported files
        self.on_show, self.in_batch = None, []
        self.files_made = 0

    def teardown(self):
        self.patch.undo()

    def stored(self):
        return {key: read_entry(record["entry"]) for key, record in self.rig.tab.device.records.items()}

    def new_table(self):
        self.files_made += 1
        return swing_table(1 + self.files_made / 50, duration_s=6, name=f"{self.files_made}.csv")

    def one_of(self, pick, is_deleted=False):
        run_ids = [key for key in self.recordings if self.stored()[key].deleted == is_deleted]
        return run_ids[pick % len(run_ids)] if run_ids else ""

    @contextmanager
    def changing(self, *run_ids, adding=0):
        before = self.stored()
        yield
        after = self.stored()
        assert {key: after.get(key) for key in before if key not in run_ids} == {
            key: entry for key, entry in before.items() if key not in run_ids
        }
        added = [key for key in after if key not in before]
        assert adding is None or len(added) == adding
        self.recordings |= {key: after[key].fingerprint for key in added}
        if adding:
            self.on_show, self.in_batch = added[-1], added

    @rule()
    def measure_a_table(self):
        with self.changing(adding=1):
            self.rig.open(self.new_table())

    @rule(is_stopped=st.booleans())
    def measure_live(self, is_stopped):
        """A run that is not stopped is cut short by the next file."""
        self.files_made += 1
        with self.changing(adding=1 if is_stopped else 2):
            self.rig.start_camera().feed(BLANKS[: 80 + self.files_made])
            self.rig.press("stop") if is_stopped else self.rig.open(self.new_table())
        self.in_batch = self.in_batch[-1:]

    @rule(is_cancelled=st.booleans())
    def measure_a_batch(self, is_cancelled):
        with self.changing(adding=2):
            self.rig.open(self.new_table(), self.new_table(), *[("third.mp4", MP4)] * is_cancelled)
            if is_cancelled:
                self.rig.begin_video().feed(BLANKS[:80], is_video=True).press("cancel")

    @rule()
    def cancel_a_video(self):
        with self.changing():
            self.rig.offer(("a.mp4", MP4)).begin_video().feed(BLANKS[:80], is_video=True).press("cancel")
        self.on_show, self.in_batch = None, []

    @rule(typed=TYPING)
    def type_a_setup(self, typed):
        with self.changing(*(self.in_batch if self.rig["edit-this"].pressed else ())):
            self.rig.type(*typed)

    @rule(button=st.sampled_from(["edit-this", "edit-next", "camera"]))
    def choose_whose_setup(self, button):
        with self.changing():
            self.rig.send(CameraOn(SIZE_PX, "capture")).settle() if button == "camera" else self.rig.press(button)

    @rule(end_s=st.sampled_from([0.6, 3.5]))
    def choose_a_stretch(self, end_s):
        with self.changing(self.on_show):
            self.rig.send(SpanChosen("angle-plot", 0.5, end_s)).settle()

    @rule()
    def undo(self):
        with self.changing(*self.in_batch):
            self.rig.press("undo")

    @rule(pick=PICKS, field=st.sampled_from(["run-name", "run-notes"]), text=st.sampled_from(["a", "b"]))
    def write_in_the_notebook(self, pick, field, text):
        with self.changing(run_id := self.one_of(pick)):
            self.rig.notebook.type(field, text, run_id)

    @rule(pick=PICKS)
    def open_a_run(self, pick):
        if run_id := self.one_of(pick):
            with self.changing():
                self.rig.notebook.press("run-open", run_id)
            self.on_show, self.in_batch = run_id, [run_id]

    @rule(pick=PICKS)
    def delete(self, pick):
        with self.changing(run_id := self.one_of(pick)):
            self.rig.notebook.press("run-delete", run_id)
        if run_id == self.on_show:
            self.on_show, self.in_batch = None, []

    @rule(pick=PICKS)
    def restore(self, pick):
        with self.changing(run_id := self.one_of(pick, is_deleted=True)):
            self.rig.notebook.press("restore", run_id)

    @rule()
    def empty_the_bin(self):
        deleted = [key for key, entry in self.stored().items() if entry.deleted]
        with self.changing(*deleted):
            self.rig.notebook.press("empty-bin").press("empty-bin-yes")
        self.recordings = {key: value for key, value in self.recordings.items() if key not in deleted}

    @rule()
    def export(self):
        with self.changing():
            self.backups.append(self.rig.notebook.saved("export").data)
        elsewhere = Device().open_tab().notebook.pick("import", "mine.json", self.backups[-1])
        assert elsewhere["runs"] == self.rig.notebook["runs"]

    @precondition(lambda self: self.backups)
    @rule(pick=PICKS)
    def import_a_backup(self, pick):
        """It is never newer than the notebook, so it only brings back what was deleted."""
        backup = self.backups[pick % len(self.backups)]
        with self.changing(*(key for key, entry in self.stored().items() if entry.deleted), adding=None):
            self.rig.notebook.pick("import", "mine.json", backup)
        assert {entry.id for entry, _ in read_notebook("", backup)} <= set(self.rig.notebook["runs"].views)

    @rule()
    def reload(self):
        with self.changing():
            self.rig = Rig(self.rig.tab.device.reload(self.rig.tab))
        self.on_show, self.in_batch = None, []

    @invariant()
    def every_recording_is_on_the_device_once(self):
        stored = self.stored()
        assert {key: entry.fingerprint for key, entry in stored.items()} == self.recordings
        assert len(set(self.recordings.values())) == len(stored)
        for key, entry in stored.items():
            assert len(unpacked(entry.layout, self.rig.tab.device.pieces[key]).recording.time_s) > 50

    @invariant()
    def what_is_shown_is_what_is_stored(self):
        rig, stored = self.rig, self.stored()
        assert stored == rig.tab.store.entries
        entry = stored.get(self.on_show)
        found = {readout.name: readout.value for readout in entry.findings.headline} if entry else {}
        assert (rig["period"].value, rig["g"].value) == (found.get("period"), found.get("g"))
        if entry and rig["edit-this"].pressed and not rig["length"].error:
            assert float(rig["length"].text or 0) == pytest.approx(100 * (entry.run.setup.length_m or 0))
        for key, card in rig.notebook["runs"].views.items():
            shown = [view["run-readout"].value for view in card["run-readouts"].views.values()]
            assert shown == [readout.value for readout in stored[key].findings.headline]


Student.TestCase.settings = settings(max_examples=15, stateful_step_count=20)
TestNoWorkIsLost = Student.TestCase
