"""The phone's motion sensor: its permission, and what turns it off."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, send, spawn
from pendweb.web.page.language import phrase
from pendweb.web.page.status import can_measure, say_status
from pendweb.web.page.wake_lock import WakeLock


class DeviceSensor:
    def __init__(self, wake_lock: WakeLock) -> None:
        self._wake_lock = wake_lock
        self._listener: Js = None
        self._attempt = 0
        listen("#sensor-on", "click", lambda _: self.on())
        listen("#sensor-off", "click", lambda _: self._interrupt("user"))
        listen(document, "panelchange", lambda _: self._interrupt("user"))
        listen(document, "visibilitychange", lambda _: self._interrupt("hidden") if document.hidden else None)

    def on(self, *_: Js) -> None:
        """Safari asks for the permission only within a tap, and remembers it for "Start again"."""
        self.off()
        self._wake_lock.hold()
        find("#sensor-waiting").hidden = False
        if not can_measure():
            say_status(phrase("This starts when the laboratory has loaded."), "waiting")
        spawn(self._turn_on(scripts.sensor.permission(), self._attempt))

    def off(self, *_: Js) -> None:
        self._attempt += 1
        find("#sensor-waiting").hidden = True
        if self._listener:
            self._listener.close(False)
            self._listener = None
            self._wake_lock.release()

    async def _turn_on(self, permission: Js, attempt: int) -> None:
        answer = await permission
        if attempt != self._attempt:
            return
        if answer == "granted":
            self._listener = scripts.sensor.listen(
                scripts.engine.emitter("measure"), lambda: self._interrupt("missing")
            )
        else:
            self.off()
            self._wake_lock.release()
            send("measure", "SensorOff", reason="refused")

    def _interrupt(self, reason: str) -> None:
        if self._listener:
            self._listener.close(True)
            self.off()
            send("measure", "SensorOff", reason=reason)
