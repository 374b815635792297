"""Starts the engine, acts on its replies, and starts it again if it dies."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, send, setTimeout, spawn, to_js, window
from pendweb.web.page.camera import DeviceCamera
from pendweb.web.page.controls import repeat_early_input
from pendweb.web.page.language import speaker
from pendweb.web.page.offline import keep_offline_copy
from pendweb.web.page.painter import paint_changes, restore_first_looks
from pendweb.web.page.router import HOME, Router
from pendweb.web.page.sensor import DeviceSensor
from pendweb.web.page.status import can_measure

# A hidden tab has no screen refreshes, yet a fit that is under way should finish.
HIDDEN_TICK_MS = 100


class Engine:
    def __init__(self, router: Router, camera: DeviceCamera) -> None:
        self._router = router
        self._devices = {"camera": camera, "film": scripts.film, "images": scripts.images, "store": scripts.store}
        self._devices["code"] = scripts.code
        self._camera = camera
        self._sensor = self._devices["sensor"] = DeviceSensor(camera.wake_lock)
        self._ticking: list[str] = []
        self._ticks_underway = 0
        self._has_worked = self._is_kept_offline = False
        self._run_id = ""
        listen("#engine-failed button", "click", lambda _: self.start())
        listen("#download-failed button", "click", lambda _: self.start())

    def start(self) -> None:
        for banner in ("#engine-failed", "#download-failed"):
            find(banner).hidden = True
        document.body.dataset.engine = "loading"
        self._has_worked = False
        listeners = {"progress": self._show_progress, "failure": self._fail, "reply": self._take}
        scripts.engine.start(self._router.panel == HOME, to_js(listeners))
        speaker.tell_engine()
        self._router.open()
        repeat_early_input()
        if self._run_id:
            send("notebook", "RunLost", run_id=self._run_id)

    def attach(self, name: str, device: object) -> None:
        """Let the engine give commands to a device that was loaded later."""
        self._devices[name] = device

    def _show_progress(self, received_bytes: int, wanted_bytes: int) -> None:
        bar = find("#loading progress")
        if received_bytes < wanted_bytes:
            bar.value = received_bytes / wanted_bytes
        else:
            bar.removeAttribute("value")

    def _fail(self, kind: str) -> None:
        self._camera.off()
        self._sensor.off()
        self._ticking, self._ticks_underway = [], 0
        document.body.removeAttribute("data-can-measure")
        document.body.dataset.engine = "failed"
        restore_first_looks()
        if kind == "crash" and self._has_worked:
            find("#engine-restarted").hidden = False
            self.start()
        else:  # starting again unasked would only fail again
            find("#download-failed" if kind == "download" else "#engine-failed").hidden = False

    def _take(self, answer: Js) -> None:
        reply = answer.reply
        if answer.event == "Tick":
            self._ticks_underway -= 1
        if not reply:
            self._report_fault(answer)
        else:
            self._ticking = list(reply.ticking)
            for panel, changes in window.Object.entries(reply.changes):
                paint_changes(panel, changes)
            for panel, effect in reply.effects:
                self._carry_out(panel, effect)
        if answer.event == "Opened":
            self._note_ready(answer.panel)
        self._ask_for_tick()

    def _report_fault(self, answer: Js) -> None:
        """The panel is told, so that it can end what it was doing instead of failing at every frame."""
        find("#fault").hidden = False
        self._ticking = []
        if answer.panel and answer.event != "Fault":
            send(answer.panel, "Fault")

    def _note_ready(self, panel: str) -> None:
        self._has_worked = True
        if panel == HOME:
            document.body.setAttribute("data-can-measure", "")
        if self._router.panel != HOME or can_measure():
            document.body.dataset.engine = "ready"
        if not self._is_kept_offline:  # only now, so that it does not compete with the engine's download
            self._is_kept_offline = True
            spawn(keep_offline_copy())

    def _carry_out(self, panel: str, effect: Js) -> None:
        if effect.kind == "Download":
            blob = window.Blob.new(window.Array.of(effect.data), to_js({"type": effect.media_type}))
            scripts.saveFile(effect.file_name, blob)
        elif effect.kind == "Navigate":
            self._router.go(effect.route, effect.quietly)
        elif effect.name == "page.remember_run":
            self._run_id = effect.arguments.id
        else:
            device, action = effect.name.split(".")
            emit = [] if device == "camera" else [scripts.engine.emitter(panel)]
            getattr(self._devices[device], action)(effect.arguments, *emit)

    def _ask_for_tick(self) -> None:
        """One tick for each screen refresh, and none while the last is unanswered."""
        if self._ticking and not self._ticks_underway:
            self._ticks_underway = 1
            if document.hidden:
                setTimeout(self._tick, HIDDEN_TICK_MS)
            else:
                window.requestAnimationFrame(self._tick)

    def _tick(self, _: float = 0) -> None:
        self._ticks_underway = len(self._ticking)
        for panel in self._ticking:
            send(panel, "Tick")
