"""Installs the service worker, and offers an update. Only the user's click reloads the page."""

from pendweb.web.page.browser import Js, find, listen, window


async def keep_offline_copy() -> None:
    try:
        workers = window.navigator.serviceWorker
        registration = await workers.register("service-worker.js")
        registration.addEventListener("updatefound", lambda _: _watch(registration))
    except Exception:
        window.console.info("This browser keeps no offline copy of the site.")
        return
    _watch(registration)
    listen("#update button", "click", lambda _: _update(workers, registration))


def _watch(registration: Js) -> None:
    def offer(_: Js = None) -> None:
        if registration.waiting and registration.active:
            find("#update").hidden = False

    offer()
    if registration.installing:
        listen(registration.installing, "statechange", offer)


def _update(workers: Js, registration: Js) -> None:
    if registration.waiting:
        listen(workers, "controllerchange", lambda _: window.location.reload())
        registration.waiting.postMessage("take over")
    else:  # another tab already let it in
        window.location.reload()
