from pendweb.lab.events import Event, Navigate, Send
from pendweb.lab.laboratory import Laboratory
from pendweb.lab.view import Text
from pendweb.words.language import Language


class Echo:
    """Shows the last text that it got, and passes an event called "forward" on."""

    wants_ticks = False

    def __init__(self):
        self.text = ""

    def handle(self, event):
        if event.name == "forward":
            return Send(event.key, Event("say", event.text)), Navigate(event.key)
        self.text = event.text if event.name == "say" else self.text
        return ()

    def view(self):
        return {"title": Text("Echo")} | ({"said": Text(self.text)} if self.text else {})


def test_only_parts_that_changed_are_sent_and_a_part_that_left_is_hidden():
    laboratory = Laboratory(lambda _: Echo())
    assert laboratory.dispatch("a", Event("open")).changes == {"a": {"title": Text("Echo")}}
    assert laboratory.dispatch("a", Event("say", "hello")).changes == {"a": {"said": Text("hello")}}
    assert laboratory.dispatch("a", Event("say", "hello")).changes == {"a": {}}
    assert laboratory.dispatch("a", Event("say", "")).changes == {"a": {"said": None}}


def test_panels_reach_each_other_and_only_the_pages_effects_come_out():
    reply = Laboratory(lambda _: Echo()).dispatch("a", Event("forward", "hello", key="b"))
    assert reply.changes["b"]["said"] == Text("hello")
    assert reply.effects == (("a", Navigate("b")),)


def test_an_event_waits_for_a_panel_whose_code_is_still_loading():
    panels = {"a": Echo()}
    laboratory = Laboratory(panels.get)
    assert "b" not in laboratory.dispatch("a", Event("forward", "hello", key="b")).changes
    panels["b"] = Echo()
    assert laboratory.dispatch("b", Event("open")).changes["b"]["said"] == Text("hello")


def test_a_new_language_sends_every_view_again():
    laboratory = Laboratory(lambda _: Echo())
    laboratory.dispatch("a", Event("open"))
    assert laboratory.speak(Language(), now_s=0).changes == {"a": {"title": Text("Echo")}}
