"""The camera, which can be turned on and aimed before the engine is up."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, send, spawn, to_js, window
from pendweb.web.page.language import phrase, say
from pendweb.web.page.status import can_measure, set_status

ADVICE = {
    "NotAllowedError": phrase(
        "The camera was refused. Allow it in this site's settings, beside the address, then turn it on again."
    ),
    "NotFoundError": phrase("No camera was found. Connect one, or film with a phone and open the file here."),
    "NotReadableError": phrase("The camera is busy. Close other apps and tabs that use it, then turn it on again."),
    "OverconstrainedError": phrase("That camera is no longer there. Turn the camera on again to use another."),
    "AbortError": phrase("The camera did not start. Turn it on again, or restart the browser."),
    "SecurityError": phrase("This browser has its camera switched off. Allow it in the settings, or open a file."),
    "insecure": phrase("The camera works only on a secure page. Open this site with https://, or open a file."),
}
# Enough detail for a fraction of a pixel, and few enough pixels for an old phone.
WISHES = {"width": {"ideal": 1280}, "height": {"ideal": 720}, "frameRate": {"ideal": 60}}


class DeviceCamera:
    def __init__(self) -> None:
        self._video, self._devices = find("#camera"), find("#camera-choice")
        self._stream: Js = None
        self._wake_lock: Js = None
        self._feed: Js = None
        self._attempt = 0
        listen("#camera-on", "click", lambda _: self.on())
        listen("#camera-off", "click", lambda _: self._interrupt("user"))
        listen("#grid", "click", self._toggle_grid)
        listen(self._devices, "change", lambda _: self.on())
        listen(self._video, "resize", lambda _: self._announce())
        listen(document, "panelchange", lambda _: self._interrupt("user"))
        listen(document, "visibilitychange", lambda _: self._lose("hidden", document.hidden))

    def on(self, _: Js = None) -> None:
        self._interrupt("user")
        self._attempt += 1
        spawn(self._turn_on(self._attempt))

    def off(self, _: Js = None) -> None:
        self._attempt += 1
        if self._feed:
            self._feed.close()
        if self._stream:
            _release(self._stream)
        if self._wake_lock:
            self._wake_lock.release()
        self._stream = self._feed = self._wake_lock = self._video.srcObject = None
        document.body.removeAttribute("data-camera")

    def feed(self, order: Js) -> None:
        if self._feed:
            self._feed.send(order)

    async def _turn_on(self, attempt: int) -> None:
        if not hasattr(window.navigator, "mediaDevices") or not window.navigator.mediaDevices:
            self._complain("SecurityError" if window.isSecureContext else "insecure")
            return
        which = {"deviceId": {"exact": self._devices.value}} if self._devices.value else {"facingMode": "environment"}
        outcome = await _settled(window.navigator.mediaDevices.getUserMedia(to_js({"video": dict(WISHES, **which)})))
        if outcome.status == "rejected":
            self._devices.value = ""
            self._complain(outcome.reason.name)
        elif attempt != self._attempt:
            _release(outcome.value)
        else:
            await self._show(outcome.value, attempt)

    async def _show(self, stream: Js, attempt: int) -> None:
        self._stream = self._video.srcObject = stream
        track = stream.getVideoTracks().at(0)
        for loss in ("ended", "mute"):
            listen(track, loss, lambda _: self._lose("lost", attempt == self._attempt))
        document.body.dataset.camera = "on"
        if not can_measure():
            set_status(say("Aim the camera while the laboratory loads."), "aiming")
        await _settled(self._video.play())
        await self._list_devices(getattr(track.getSettings(), "deviceId", ""))
        feed = await scripts.openFeed(self._video)
        if attempt != self._attempt:
            feed.close()
            return
        self._feed = feed
        self._announce()
        await self._stay_awake(attempt)

    def _announce(self) -> None:
        """Also after the phone is turned, which changes the picture's size."""
        if self._feed:
            self._feed.pause()
            numbers = [self._video.videoWidth, self._video.videoHeight, self._feed.rateHz]
            send("measure", "camera-on", text=self._feed.clock, numbers=numbers)

    def _lose(self, reason: str, is_so: bool) -> None:
        """A camera that has not yet run cannot be lost: some start muted, behind the browser's own question."""
        if is_so and self._feed:
            self._interrupt(reason)

    async def _list_devices(self, current: str) -> None:
        cameras = [d for d in await window.navigator.mediaDevices.enumerateDevices() if d.kind == "videoinput"]
        options = [window.Option.new(d.label or str(number), d.deviceId) for number, d in enumerate(cameras, 1)]
        self._devices.replaceChildren(*options)
        self._devices.value = current
        self._devices.hidden = len(cameras) < 2

    async def _stay_awake(self, attempt: int) -> None:
        if hasattr(window.navigator, "wakeLock"):
            outcome = await _settled(window.navigator.wakeLock.request("screen"))
            if outcome.status == "fulfilled" and attempt == self._attempt:
                self._wake_lock = outcome.value
            elif outcome.status == "fulfilled":
                outcome.value.release()

    def _interrupt(self, reason: str) -> None:
        if self._stream:
            self.off()
            send("measure", "camera-off", text=reason)

    def _complain(self, error_name: str) -> None:
        advice = say(ADVICE.get(error_name, ADVICE["AbortError"]))
        set_status(advice, "failed")
        send("measure", "camera-failed", text=advice)

    def _toggle_grid(self, event: Js) -> None:
        event.currentTarget.setAttribute("aria-pressed", find(".stage").classList.toggle("with-grid"))


async def _settled(promise: Js) -> Js:
    """The promise's outcome, with the browser's own error object if it failed."""
    return (await window.Promise.allSettled(window.Array.of(promise))).at(0)


def _release(stream: Js) -> None:
    for track in stream.getTracks():
        track.stop()
