"""A panel on a bench: opened, typed into and ticked, with a clock of its own."""

from dataclasses import replace

from pendweb.lab.events import Edited, LanguageChanged, Navigate, Opened, Pressed, Tick, Toggled, Touched


class Bench:
    def __init__(self, panel, query="", reduced_motion=False):
        self.panel, self.now_s, self.address = panel, 0.0, None
        self.send(Opened(query, reduced_motion))

    def __getitem__(self, name):
        return self.panel.view()[name]

    def __contains__(self, name):
        return name in self.panel.view()

    def send(self, event):
        assert (type(event), getattr(event, "control", "")) in self.panel.handlers.routes
        effects = self.panel.handle(replace(event, now_s=self.now_s))
        self.address = next((effect.route for effect in effects if isinstance(effect, Navigate)), self.address)
        return effects

    def press(self, button, value=""):
        return self.send(Pressed(button, value))

    def type(self, field, text):
        return self.send(Edited(field, text))

    def switch_on(self, control, row=""):
        return self.send(Toggled(control, True, row=row))

    def tick(self):
        return self.send(Tick())

    def play(self, real_s, frame_s=0.05):
        for _ in range(round(real_s / frame_s) + 1):
            self.now_s += frame_s
            self.tick()
        self.send(LanguageChanged())  # brings every readout and plot up to date
        return self

    def finish(self):
        while self.panel.wants_ticks:
            self.tick()
        return self

    def drag(self, start, end):
        for phase, point in (("down", start), ("move", end), ("up", end)):
            self.send(Touched("stage", phase, point))
