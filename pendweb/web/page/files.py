"""Files that are picked, dropped or pasted anywhere on the page. They all go to the Measure panel."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, spawn, window
from pendweb.web.page.language import say
from pendweb.web.page.status import wait_visibly


def accept_files() -> None:
    listen("#file", "change", _picked)
    listen(document, "dragover", _dragged)
    listen(document, "dragleave", lambda _: document.body.classList.remove("dropping"))
    listen(document, "drop", _dropped)
    listen(document, "paste", _pasted)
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
    if document.activeElement.matches("textarea, input:not([type=file], [type=checkbox], [type=range])"):
        return
    # A spreadsheet puts both its cells and a picture of them on the clipboard.
    text = event.clipboardData.getData("text/plain")
    if "\n" in text.strip():
        _offer(window.Array.of(window.File.new(window.Array.of(text), say("Pasted table"))))
    else:
        _offer(event.clipboardData.files)
