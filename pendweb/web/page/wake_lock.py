"""Keeps the screen on while a propped-up phone films."""

from pendweb.web.page.browser import Js, settled, spawn, window


class WakeLock:
    def __init__(self) -> None:
        self._lock: Js = None
        self._is_wanted = False

    def hold(self) -> None:
        """Call within a tap: Safari grants a first lock at no other time."""
        self._is_wanted = True
        if hasattr(window.navigator, "wakeLock"):
            spawn(self._keep(window.navigator.wakeLock.request("screen")))

    def release(self) -> None:
        self._is_wanted = False
        self._replace(None)

    async def _keep(self, request: Js) -> None:
        outcome = await settled(request)
        if outcome.status == "fulfilled":
            self._replace(outcome.value)
            if not self._is_wanted:
                self.release()

    def _replace(self, lock: Js) -> None:
        if self._lock:
            self._lock.release()
        self._lock = lock
