"""Files that are picked, dropped or pasted anywhere on the page. They all go to the Measure panel."""

from pendweb.web.page.browser import Js, document, find, find_all, listen, scripts, spawn, window
from pendweb.web.page.language import say
from pendweb.web.page.status import wait_visibly


def accept_files() -> None:
    listen("#file", "change", _picked)
    listen(document, "dragover", _dragged)
    listen(document, "dragleave", lambda _: document.body.classList.remove("dropping"))
    listen(document, "drop", _dropped)
    listen(document, "paste", _pasted)
    for box in find_all(".paste"):
        listen(find("button", box), "click", _read_box)
    if find("#file").files.length:  # picked before the page was up
        _picked(None)


def _offer(files: Js) -> None:
    if files.length:
        if find("[data-panel=measure]").hidden:
            window.location.hash = "measure"
        spawn(wait_visibly(scripts.film.offer(files, scripts.engine.emitter("measure"))))


def _picked(_: Js) -> None:
    _offer(find("#file").files)
    find("#file").value = ""  # so that the same file can be picked again


def _dragged(event: Js) -> None:
    if event.dataTransfer.types.includes("Files"):
        event.preventDefault()
        document.body.classList.add("dropping")


def _dropped(event: Js) -> None:
    document.body.classList.remove("dropping")
    if event.dataTransfer.files.length:
        event.preventDefault()
        _offer(event.dataTransfer.files)


def _pasted(event: Js) -> None:
    """Several lines cannot be meant for a field of one line."""
    # A spreadsheet puts both its cells and a picture of them on the clipboard.
    text, target = event.clipboardData.getData("text/plain"), document.activeElement
    if target.matches("textarea, [contenteditable]"):
        return
    if "\n" in text.strip():
        event.preventDefault()
        _offer_text(text)
    elif not target.matches("input:not([type=file], [type=checkbox], [type=range])"):
        _offer(event.clipboardData.files)


def _read_box(event: Js) -> None:
    """The text stays, so that a table which is refused can be mended there."""
    box = event.target.closest(".paste")
    if find("textarea", box).value.strip():
        box.open = False
        _offer_text(find("textarea", box).value)


def _offer_text(text: str) -> None:
    _offer(window.Array.of(window.File.new(window.Array.of(text), say("Pasted table"))))
