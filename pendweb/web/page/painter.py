"""Paints the parts of a view, which `pendweb.lab.view` describes, onto the elements that name them."""

from pendweb.web.page.browser import Js, document, find, find_all, scripts, window
from pendweb.web.page.controls import send_from

_elements: dict[tuple[str, str], list[Js]] = {}
_hidden_at_first: list[Js] = []


def paint_changes(panel: str, changes: Js) -> None:
    for name, part in window.Object.entries(changes):
        if (panel, name) not in _elements:
            found = find_all(f'[data-panel="{panel}"] [data-view="{name}"]')
            _elements[panel, name] = [element for element in found if not element.closest("[data-key]")]
            _hidden_at_first.extend([element for element in _elements[panel, name] if element.hasAttribute("hidden")])
        for element in _elements[panel, name]:
            paint(element, part)


def restore_first_looks() -> None:
    """A new engine knows nothing of what the last one showed, and would never hide it."""
    for element in _hidden_at_first:
        paint(element, None)


def paint(element: Js, part: Js) -> None:
    if element.hasAttribute("data-when"):
        value = part and (("on" if part.checked else "off") if part.kind == "Checkbox" else part.chosen)
        element.toggleAttribute("hidden", value != element.dataset.when)
        return
    element.hidden = not part
    if part:
        PAINTERS[part.kind](element, part)
    else:
        element.removeAttribute("data-value")


def set_text(element: Js, text: str) -> None:
    """Leave an equal text alone: a screen reader would announce it again."""
    if element.textContent != text:
        element.textContent = text


def _set_attribute(element: Js, name: str, value: object) -> None:
    if value is None:
        element.removeAttribute(name)
    else:
        element.setAttribute(name, value)


def _new(tag: str, text: str) -> Js:
    element = document.createElement(tag)
    element.textContent = text
    return element


def _shown(element: Js, part: Js) -> None:
    _set_attribute(element, "data-state", part.state)


def _text(element: Js, part: Js) -> None:
    set_text(element, part.text)
    _set_attribute(element, "data-value", part.value)
    _shown(element, part)


def _sentences(element: Js, part: Js) -> None:
    element.replaceChildren(*[_new("li", text) for text in part.texts])


def _button(element: Js, part: Js) -> None:
    if part.text is not None:
        set_text(element, part.text)
    element.disabled = not part.enabled
    _set_attribute(element, "aria-pressed", part.pressed)


def _field(element: Js, part: Js) -> None:
    if not element.hasAttribute("data-typing") and element.value != part.text:
        element.value = part.text
    _set_attribute(element, "aria-invalid", "true" if part.error else None)
    label = element.closest(".field") or element.parentElement
    message = find(".error", label)
    if part.error and not message:
        message = label.appendChild(_new("small", ""))
        message.className = "error"
        message.setAttribute("role", "alert")
    if message:
        set_text(message, part.error)


def _checkbox(element: Js, part: Js) -> None:
    """A section follows only the engine's changes. One that it has not yet heard is open must not be folded again."""
    if element.tagName != "DETAILS":
        element.checked = part.checked
    elif element.getAttribute("data-painted") != str(part.checked):
        element.setAttribute("data-painted", str(part.checked))
        element.open = part.checked
    element.disabled = not part.enabled


def _choice(element: Js, part: Js) -> None:
    if part.options:
        element.replaceChildren(*[window.Option.new(label, value) for value, label in part.options])
    element.value = part.chosen


def _progress(element: Js, part: Js) -> None:
    _set_attribute(element, "value", part.share)


def _table(element: Js, part: Js) -> None:
    element.classList.toggle("ends-in-total", part.ends_in_total)
    element.deleteTHead()
    if any(part.header):
        head = element.createTHead().insertRow()
        head.append(*[_new("th" if title else "td", title) for title in part.header])
    body = find("tbody", element) or element.createTBody()
    body.replaceChildren()
    for cells in part.rows:
        body.insertRow().append(*[_new("td", text) for text in cells])


def _rows(element: Js, part: Js) -> None:
    """Keep the copies that stay, so that the one being typed in keeps its focus."""
    language = document.documentElement.lang
    copies = {copy.dataset.key: copy for copy in find_all(":scope > [data-key]", element)}
    keys = [key for key, _ in part.rows]
    for key in [key for key in copies if key not in keys or copies[key].lang != language]:
        copies.pop(key).remove()
    previous = template = find("template", element)
    for key, view in part.rows:
        copy = copies.get(key) or _new_copy(template, key, language)
        if not copy.isSameNode(previous.nextElementSibling):
            previous.after(copy)
        previous = copy
        for target in find_all("[data-view]", copy) + [copy] * copy.hasAttribute("data-view"):
            if target.closest("[data-key]").isSameNode(copy):
                paint(target, getattr(view, target.dataset.view, None))


def _new_copy(template: Js, key: str, language: str) -> Js:
    """An empty `data-testid` takes the key."""
    copy = template.content.firstElementChild.cloneNode(True)
    copy.dataset.key, copy.lang = key, language
    for marked in find_all('[data-testid=""]', copy):
        marked.dataset.testid = key
    return copy


def _plot(element: Js, part: Js) -> None:
    scripts.paintPlot(element, part, lambda start, end: send_from(element, "SpanChosen", start=start, end=end))


def _drawing(element: Js, part: Js) -> None:
    scripts.paintDrawing(element, part, lambda phase, *point: send_from(element, "Touched", phase=phase, point=point))


PAINTERS = {
    "Shown": _shown,
    "Text": _text,
    "Sentences": _sentences,
    "Button": _button,
    "Field": _field,
    "Checkbox": _checkbox,
    "Choice": _choice,
    "Progress": _progress,
    "Table": _table,
    "Rows": _rows,
    "Plot": _plot,
    "Drawing": _drawing,
    "Picture": scripts.paintPicture,
}
