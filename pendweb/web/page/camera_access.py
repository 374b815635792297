"""Opens a camera into a video element, or says why it cannot be had. Every wait has an end."""

from pendweb.web.page.browser import Js, scripts, settled, spawn, to_js, window
from pendweb.web.page.language import phrase
from pendweb.web.page.lenses import Lens, in_order, preferred
from pendweb.web.page.surroundings import is_framed, is_in_app, policy_allows_camera

# By the name of the browser's error, or by a code of our own.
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
    "unanswered": phrase("The request for the camera got no answer. Turn it on again, and allow it when asked."),
    "no-picture": phrase("The camera sends no picture. Close other apps that use it, then turn it on again."),
    "frame-forbids": phrase("The page around this one does not let it use the camera. Open it in the browser."),
    "frame-may-forbid": phrase("The camera was refused, perhaps by the page around this one. Open it in the browser."),
    "in-app": phrase("This app does not let the page use the camera. Open it in the browser."),
}
CURED_BY_LEAVING = ("frame-forbids", "frame-may-forbid", "in-app")
REFUSALS = ("NotAllowedError", "SecurityError", "insecure", "unanswered")
# Enough detail for a fraction of a pixel, and few enough pixels for an old phone.
WISHES = {"width": {"ideal": 1280}, "height": {"ideal": 720}, "frameRate": {"ideal": 60}}
# A person may have two questions to read, the system's and the browser's. A list of devices asks nobody.
ANSWER_S, LISTING_S = 45, 3
STORAGE_KEY = "pendweb-camera"


class CameraError(Exception):
    """Its one argument is a key of ADVICE."""


async def open_camera(chosen: Lens | None = None) -> tuple[Js, list[Lens]]:
    """A stream from the chosen lens, or else from the best one, and all the lenses. The caller must `release` it."""
    if not getattr(window.navigator, "mediaDevices", None):
        raise _failure("SecurityError" if window.isSecureContext else "insecure")
    if chosen:
        return await _stream(chosen), await _lenses()
    expected = preferred(await _lenses(), _remembered())
    stream = await _first_that_opens(expected)
    lenses = await _lenses()
    best = preferred(lenses, _remembered())
    # Lenses have no labels until the camera has been allowed.
    if best and not expected and best[0].device_id != device_id(stream):
        release(stream)  # a phone runs one lens at a time
        stream = await _first_that_opens(best)
    return stream, lenses


async def watch(video: Js, stream: Js, watcher: Js) -> Js:
    """Play the stream, and give what the watcher, such as `scripts.openFeed`, makes of the video once frames come."""
    video.srcObject = stream
    spawn(settled(video.play()))  # it never settles if no frame comes
    outcome = await settled(watcher(video))
    if outcome.status == "rejected":
        raise CameraError("no-picture")
    return outcome.value


def release(stream: Js) -> None:
    for track in stream.getTracks():
        track.stop()


def device_id(stream: Js) -> str:
    return getattr(stream.getVideoTracks().at(0).getSettings(), "deviceId", "")


def remember(lens: Lens | None) -> None:
    scripts.preferences.remember(STORAGE_KEY, f"{lens.device_id}\n{lens.label}" if lens else "")


def _remembered() -> Lens | None:
    stored_id, _, label = scripts.preferences.recall(STORAGE_KEY).partition("\n")
    return Lens(stored_id, label) if stored_id else None


async def _lenses() -> list[Lens]:
    outcome = await settled(scripts.within(LISTING_S, window.navigator.mediaDevices.enumerateDevices()))
    devices = outcome.value if outcome.status == "fulfilled" else []
    return in_order(
        [Lens(each.deviceId, each.label) for each in devices if each.kind == "videoinput" and each.deviceId]
    )


async def _first_that_opens(lenses: list[Lens]) -> Js:
    """A lens that the user did not just ask for must not keep the others from working."""
    for lens in lenses:
        try:
            return await _stream(lens)
        except CameraError as error:
            if error.args[0] in REFUSALS + CURED_BY_LEAVING:
                raise
    return await _stream(None)


async def _stream(lens: Lens | None) -> Js:
    which = {"deviceId": {"exact": lens.device_id}} if lens else {"facingMode": "environment"}
    request = window.navigator.mediaDevices.getUserMedia(to_js({"video": dict(WISHES, **which)}))
    outcome = await settled(scripts.within(ANSWER_S, request))
    if outcome.status == "fulfilled":
        return outcome.value
    spawn(_release_if_granted(request))
    raise _failure(getattr(outcome.reason, "name", "unanswered"))


async def _release_if_granted(request: Js) -> None:
    outcome = await settled(request)
    if outcome.status == "fulfilled":
        release(outcome.value)


def _failure(name: str) -> CameraError:
    """An app or an outer page refuses with the same error as a person, and no setting of this site would help."""
    if name in REFUSALS and is_in_app():
        return CameraError("in-app")
    if name in REFUSALS and is_framed():
        allowed = policy_allows_camera()
        if allowed is False or name == "insecure":
            return CameraError("frame-forbids")
        if allowed is None and name != "unanswered":
            return CameraError("frame-may-forbid")
    return CameraError(name if name in ADVICE else "AbortError")
