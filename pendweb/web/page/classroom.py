"""The camera that reads the groups' QR codes. It is on only while its picture is in view."""

from pendweb.web.page.browser import Js, document, find, listen, spawn
from pendweb.web.page.camera_access import ADVICE, CameraError, open_camera, release, watch
from pendweb.web.page.language import phrase, speaker


class Scanner:
    def __init__(self, script: Js) -> None:
        self._script, self._card, self._video = script, find("#scanner"), find("#scanner video")
        self._attempt = 0
        self._stream: Js = None
        listen("#scan-on", "click", lambda _: spawn(self._scan()))
        listen("#scan-off", "click", lambda _: self._stop())
        listen(document, "panelchange", lambda _: self._stop())
        find("#scan-on").disabled = False

    async def _scan(self) -> None:
        self._stop()
        attempt = self._attempt
        self._card.dataset.state = "on"
        self._say(phrase("Starting the camera…"))
        try:
            stream, _ = await open_camera()
            if attempt != self._attempt:
                release(stream)
                return
            self._stream = stream
            await watch(self._video, stream, self._script.firstPicture)
            self._say(phrase("Hold each phone's code up to the camera, so that it fills half the picture."))
            await self._script.scan(self._video)
        except CameraError as error:
            if attempt == self._attempt:
                self._stop()
                self._say(ADVICE[error.args[0]])
        if attempt == self._attempt:
            self._stop()

    def _stop(self) -> None:
        self._attempt += 1
        if self._stream:
            release(self._stream)
        self._stream = self._video.srcObject = None
        self._card.dataset.state = "off"
        find("#scan-status").hidden = True

    def _say(self, english: str) -> None:
        find("#scan-status").hidden = False
        speaker.write(find("#scan-status"), english)
