"""Whether the page is inside another page or inside an app, and the way out of either."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, window

# Facebook's, Instagram's, and Android's mark on any app's web view.
APP_MARKS = ("FBAN", "FBAV", "Instagram", "; wv)")


def is_framed() -> bool:
    return bool(scripts.isFramed)


def is_in_app() -> bool:
    return any(mark in window.navigator.userAgent for mark in APP_MARKS)


def policy_allows_camera() -> bool | None:
    """Whether the outer page passes the camera on. Only Chromium tells."""
    return bool(document.featurePolicy.allowsFeature("camera")) if hasattr(document, "featurePolicy") else None


def prepare_way_out() -> None:
    """An app also drops downloads, without any error. So there the way out is offered before any work is done."""
    find("#way-out .address").textContent = window.location.href.partition("#")[0]
    find("#way-out .in-app").hidden = not is_in_app()
    listen("#way-out a", "click", _aim_link)
    if is_in_app():
        offer_way_out()


def offer_way_out() -> None:
    find("#way-out").hidden = False


def _aim_link(event: Js) -> None:
    """An app keeps a plain link for itself, but hands these two kinds to the system's browser."""
    address = window.location.href
    scheme, _, rest = address.partition("://")
    if is_in_app():
        is_android = "Android" in window.navigator.userAgent
        address = f"intent://{rest}#Intent;scheme={scheme};end" if is_android else f"x-safari-{address}"
    event.currentTarget.href = address
