"""Turns what the user does to a named control into an event for its panel."""

import json

from pendweb.web.page.browser import (
    Js,
    clearTimeout,
    document,
    find,
    find_all,
    listen,
    scripts,
    send,
    setTimeout,
    spawn,
    to_js,
)
from pendweb.web.page.status import wait_visibly

TYPING_PAUSE_MS = 300
# A file above the readers' own limit is cut just past it, so that they refuse it without it filling the memory.
MOST_FILE_BYTES = 100 * 2**20 + 1
# What is typed into a `data-draft` field is also kept where a reload cannot outrun it, until it is surely stored.
DRAFTS_KEY, DRAFTS_KEPT_MS = "pendweb-drafts", 5000

_drafts: dict[str, dict[str, str]] = {}
_typing: list[tuple[Js, int]] = []


def forward_controls() -> None:
    listen(document, "click", _clicked)
    listen(document, "input", _edited)
    listen(document, "change", _changed)
    listen(document, "focusout", _left)
    listen(document, "toggle", _unfolded, capture=True)
    listen(document, "submit", lambda event: event.preventDefault())
    for readout in find_all("output"):  # a live region by default, which would chatter at every frame
        readout.setAttribute("aria-live", "off")


def repeat_early_input() -> None:
    """Send what was typed, chosen or unfolded before this engine was listening."""
    for control in find_all("[data-panel] [name][data-edited]"):
        if not control.closest("[data-key]"):
            _send_value(control)
    for section in find_all("details[data-unfold][open]"):
        send_from(section, "Toggled", is_on=True)
    for draft in json.loads(scripts.preferences.recall(DRAFTS_KEY) or "[]"):
        _keep_draft(draft)
        send(draft["panel"], "Edited", control=draft["control"], row=draft["row"], text=draft["text"])


def _keep_draft(draft: dict[str, str]) -> None:
    key = draft["control"] + draft["row"]

    def forget() -> None:
        if not document.body.matches("[data-engine=ready]"):
            setTimeout(forget, DRAFTS_KEPT_MS)
        elif _drafts.get(key) is draft:
            del _drafts[key]
            scripts.preferences.remember(DRAFTS_KEY, json.dumps(list(_drafts.values())))

    _drafts[key] = draft
    scripts.preferences.remember(DRAFTS_KEY, json.dumps(list(_drafts.values())))
    setTimeout(forget, DRAFTS_KEPT_MS)


def send_from(element: Js, kind: str, **fields: object) -> Js:
    return scripts.engine.send(_message(element, kind, fields))


def _message(element: Js, kind: str, fields: dict[str, object]) -> Js:
    row = element.closest("[data-key]")
    fields.update({"panel": element.closest("[data-panel]").dataset.panel, "type": kind})
    fields["control"] = element.getAttribute("name") or element.dataset.unfold
    fields["row"] = row.dataset.key if row else ""
    return to_js(fields)


def _clicked(event: Js) -> None:
    button = event.target.closest("[data-panel] button[name]")
    if button:
        _finish_typing()
        answered = send_from(button, "Pressed", value=button.value)
        if button.hasAttribute("data-leads-to"):  # now, since a phone opens its keyboard only within the tap
            find(button.getAttribute("data-leads-to")).focus()
        if button.hasAttribute("data-starts-run"):
            spawn(wait_visibly(answered))


def _edited(event: Js) -> None:
    control = event.target
    if not control.matches("[data-panel] [name]:not([type=file])"):
        return
    control.setAttribute("data-edited", "")
    if control.matches("select, [type=checkbox], [type=radio], [type=range]"):
        _finish_typing()
        _send_value(control)
        return
    control.setAttribute("data-typing", "")
    if control.hasAttribute("data-draft"):
        panel, row = control.closest("[data-panel]").dataset.panel, control.closest("[data-key]").dataset.key
        _keep_draft({"panel": panel, "control": control.name, "row": row, "text": control.value})
    if _typing and _typing[0][0].isSameNode(control):
        clearTimeout(_typing.pop()[1])
    _finish_typing()
    _typing.append((control, setTimeout(_finish_typing, TYPING_PAUSE_MS)))


def _changed(event: Js) -> None:
    _finish_typing()
    if event.target.matches("[data-panel] [name][type=file]"):
        spawn(_send_files(event.target))


def _left(event: Js) -> None:
    _finish_typing()
    event.target.removeAttribute("data-typing")


def _finish_typing() -> None:
    while _typing:
        control, timer = _typing.pop()
        clearTimeout(timer)
        _send_value(control)


def _send_value(control: Js) -> None:
    if control.type == "checkbox":
        send_from(control, "Toggled", is_on=control.checked)
    else:
        send_from(control, "Edited", text=control.value)


async def _send_files(picker: Js) -> None:
    files = [picker.files.item(index) for index in range(picker.files.length)]
    picker.value = ""  # so that the same file can be picked again
    for file in files:
        data = await file.slice(0, MOST_FILE_BYTES).arrayBuffer()
        scripts.engine.send(_message(picker, "FilePicked", {"name": file.name}), data)


def _unfolded(event: Js) -> None:
    if event.target.hasAttribute("data-unfold"):
        send_from(event.target, "Toggled", is_on=event.target.open)
