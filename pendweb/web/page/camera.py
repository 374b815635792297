"""The Measure panel's camera and its controls. It can be turned on and aimed before the engine is up."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, send, settled, spawn, to_js, window
from pendweb.web.page.camera_access import (
    ADVICE,
    CURED_BY_LEAVING,
    CameraError,
    device_id,
    open_camera,
    release,
    remember,
    watch,
)
from pendweb.web.page.language import phrase, speaker
from pendweb.web.page.lenses import Lens
from pendweb.web.page.status import can_measure, say_status
from pendweb.web.page.surroundings import offer_way_out
from pendweb.web.page.wake_lock import WakeLock

# In dim light a camera drops to 10 to 16 frames a second. In good light none gives fewer than 24.
DIM_RATE_HZ = 20
# A count of frames wavers. The engine is told again only of a rate that has changed by this factor.
RATE_CHANGE = 1.3
LOW_RATE = phrase("The camera gives only {rate} frames a second. More light makes it faster, and the bob sharper.")
# The name of a side's first lens, and of its others.
LENS_NAMES = {
    "back": (phrase("Main camera"), phrase("Rear camera {number}")),
    "front": (phrase("Front camera"), phrase("Front camera {number}")),
    "": (phrase("Camera {number}"), phrase("Camera {number}")),
}


class DeviceCamera:
    def __init__(self) -> None:
        self._video, self._choice, self._torch = find("#camera"), find("#camera-choice"), find("#torch")
        self._stream: Js = None
        self._feed: Js = None
        self._lenses: list[Lens] = []
        self.wake_lock = WakeLock()
        self._attempt = 0
        self._announced_rate_hz = 0.0
        self._wants_torch = False
        listen("#camera-on", "click", lambda _: self.on())
        listen("#camera-off", "click", lambda _: self._interrupt("user"))
        listen("#start", "click", lambda _: self.wake_lock.hold())
        listen("#grid", "click", self._toggle_grid)
        listen(self._torch, "click", lambda _: spawn(self._light(not self._wants_torch)))
        listen(self._choice, "change", lambda _: self._begin(self._lenses[self._choice.selectedIndex]))
        listen(self._video, "resize", lambda _: self._announce())
        listen(document, "panelchange", lambda _: self._interrupt("user"))
        listen(document, "visibilitychange", lambda _: self._lose("hidden", document.hidden))

    def on(self, _: Js = None) -> None:
        self._begin(None)

    def off(self, _: Js = None) -> None:
        self._attempt += 1
        if self._feed:
            self._feed.close()
        if self._stream:
            release(self._stream)
        self.wake_lock.release()
        self._stream = self._feed = self._video.srcObject = None
        find("#low-rate").hidden = find("#camera-waiting").hidden = True
        document.body.removeAttribute("data-camera")

    def feed(self, order: Js) -> None:
        if self._feed:
            self._feed.send(order)

    def _begin(self, chosen: Lens | None) -> None:
        self._interrupt("user")
        self.wake_lock.hold()
        find("#camera-help").hidden = True
        find("#camera-waiting").hidden = False
        spawn(self._turn_on(chosen, self._attempt))

    async def _turn_on(self, chosen: Lens | None, attempt: int) -> None:
        try:
            stream, lenses = await open_camera(chosen)
            if attempt != self._attempt:
                release(stream)
                return
            self._show(stream, lenses, attempt)
            feed = await watch(self._video, stream, scripts.openFeed)
        except CameraError as error:
            if attempt == self._attempt:
                await self._complain(error.args[0])
            return
        if attempt != self._attempt:
            feed.close()
            return
        if chosen:
            remember(chosen)
        self._feed = feed
        feed.listen(to_js({"rate": self._note_rate, "silence": lambda: self._interrupt("lost")}))
        self._announce()
        self._note_rate()
        self.wake_lock.hold()  # a system's question hides the page, which ends the lock of the tap
        self._torch.hidden = not _has_torch(stream)
        if self._wants_torch and not self._torch.hidden:
            await self._light(True)

    def _show(self, stream: Js, lenses: list[Lens], attempt: int) -> None:
        self._stream, self._lenses = stream, lenses
        track = stream.getVideoTracks().at(0)
        for loss in ("ended", "mute"):
            listen(track, loss, lambda _: self._lose("lost", attempt == self._attempt))
        self._choice.replaceChildren(*[_option(lens, lenses) for lens in lenses])
        self._choice.value = device_id(stream)
        self._choice.hidden = len(lenses) < 2
        self._torch.hidden = find("#camera-waiting").hidden = True
        self._torch.setAttribute("aria-pressed", False)
        document.body.dataset.camera = "on"
        if document.activeElement.matches("input"):  # so that the picture and Start show above it
            document.activeElement.scrollIntoView(to_js({"block": "end"}))
        if not can_measure():
            say_status(phrase("Aim the camera while the laboratory loads."), "aiming")

    def _announce(self) -> None:
        """Also after the phone is turned, which changes the picture's size."""
        if self._feed:
            self._feed.pause()
            self._announced_rate_hz = self._feed.rateHz
            size_px = [self._video.videoWidth, self._video.videoHeight]
            send("measure", "CameraOn", size_px=size_px, clock=self._feed.clock, rate_hz=self._feed.rateHz)

    def _note_rate(self) -> None:
        if find(".bench").dataset.state == "running":
            return
        rate_hz, advice = self._feed.rateHz, find("#low-rate")
        advice.hidden = rate_hz >= DIM_RATE_HZ
        speaker.write(find("li", advice), LOW_RATE, rate=round(rate_hz))
        if not 1 / RATE_CHANGE < rate_hz / self._announced_rate_hz < RATE_CHANGE:
            self._announce()

    async def _light(self, is_on: bool) -> None:
        """The wish outlasts a Stop, so that the next run has the same light."""
        track = self._stream.getVideoTracks().at(0)
        outcome = await settled(track.applyConstraints(to_js({"advanced": [{"torch": is_on}]})))
        if outcome.status == "fulfilled":
            self._wants_torch = is_on
            self._torch.setAttribute("aria-pressed", is_on)

    def _lose(self, reason: str, is_so: bool) -> None:
        """A camera that has not yet run cannot be lost: some start muted, behind the browser's own question."""
        if is_so and self._feed:
            self._interrupt(reason)

    def _interrupt(self, reason: str) -> None:
        was_on = bool(self._stream)
        self.off()
        if was_on:
            find("#camera-help").hidden = reason != "lost"
            send("measure", "CameraOff", reason=reason)

    async def _complain(self, code: str) -> None:
        """The words are the page's own, since they are needed before the engine is up."""
        self.off()
        if code == "no-picture":  # or that lens would be opened for ever, with no list to choose another from
            remember(None)
        if code in CURED_BY_LEAVING:
            offer_way_out()
        find("#camera-help").hidden = False
        attempt = self._attempt
        say_status(ADVICE[code], "failed")
        await send("measure", "CameraFailed")
        if attempt == self._attempt:  # an engine that was still loading has since written its greeting there
            say_status(ADVICE[code], "failed")

    def _toggle_grid(self, event: Js) -> None:
        event.currentTarget.setAttribute("aria-pressed", find(".stage").classList.toggle("with-grid"))


def _option(lens: Lens, lenses: list[Lens]) -> Js:
    option = window.Option.new(lens.plain_label(), lens.device_id)
    if lens.side or not lens.label:
        number = [other for other in lenses if other.side == lens.side].index(lens) + 1
        first, later = LENS_NAMES[lens.side]
        speaker.write(option, first if number == 1 else later, number=number)
    return option


def _has_torch(stream: Js) -> bool:
    """Android knows only once frames come. Some Safaris list the values that it can take."""
    track = stream.getVideoTracks().at(0)
    torch = getattr(track.getCapabilities(), "torch", False) if hasattr(track, "getCapabilities") else False
    return torch if isinstance(torch, bool) else bool(torch.includes(True))
