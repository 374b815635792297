import pytest

from pendweb.lab.events import Edited, Handlers, Navigate, Opened, Pressed, Send
from pendweb.lab.laboratory import Laboratory
from pendweb.lab.view import Text
from pendweb.words.language import Language


class Echo:
    """Shows the last text that it got, and greets the panel that a button names."""

    wants_ticks = False

    def __init__(self):
        self.text = ""
        self.handlers = Handlers()
        self.handle = self.handlers.handle
        self.handlers.on(Edited, lambda event: setattr(self, "text", event.text), "say")
        self.handlers.on(Pressed, self.greet, "greet")

    def greet(self, event):
        return Send(event.value, Edited("say", "hello")), Navigate(event.value)

    def view(self):
        return {"title": Text("Echo")} | ({"said": Text(self.text)} if self.text else {})


def test_only_parts_that_changed_are_sent_and_a_part_that_left_is_hidden():
    laboratory = Laboratory(lambda _: Echo())
    assert laboratory.dispatch("a", Opened()).changes == {"a": {"title": Text("Echo")}}
    assert laboratory.dispatch("a", Edited("say", "hello")).changes == {"a": {"said": Text("hello")}}
    assert laboratory.dispatch("a", Edited("say", "hello")).changes == {"a": {}}
    assert laboratory.dispatch("a", Edited("say", "")).changes == {"a": {"said": None}}


def test_panels_reach_each_other_and_only_the_pages_effects_come_out():
    reply = Laboratory(lambda _: Echo()).dispatch("a", Pressed("greet", "b"))
    assert reply.changes["b"]["said"] == Text("hello")
    assert reply.effects == (("a", Navigate("b")),)


def test_an_event_waits_for_a_panel_whose_code_is_still_loading():
    panels = {"a": Echo()}
    laboratory = Laboratory(panels.get)
    assert "b" not in laboratory.dispatch("a", Pressed("greet", "b")).changes
    panels["b"] = Echo()
    assert laboratory.dispatch("b", Opened()).changes["b"]["said"] == Text("hello")


def test_a_new_language_sends_every_view_again():
    laboratory = Laboratory(lambda _: Echo())
    laboratory.dispatch("a", Opened())
    assert laboratory.speak(Language(), now_s=0).changes == {"a": {"title": Text("Echo")}}


def test_an_event_reaches_only_the_handler_of_its_kind_and_control():
    echo = Echo()
    for event in (Pressed("say", "hello"), Edited("greet", "hello"), Opened("hello")):
        assert echo.handle(event) == ()
    assert echo.text == ""


def test_a_second_handler_for_one_control_is_refused():
    with pytest.raises(ValueError, match="already has a handler"):
        Echo().handlers.on(Edited, print, "other", "say")
