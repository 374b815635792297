"""A panel on a bench: opened, typed into and ticked, with a clock of its own."""

from pendweb.lab.events import Event, Navigate


class Bench:
    def __init__(self, panel, query="", **opening):
        self.panel, self.now_s, self.address = panel, 0.0, None
        self.send("open", query, **opening)

    def __getitem__(self, name):
        return self.panel.view()[name]

    def __contains__(self, name):
        return name in self.panel.view()

    def send(self, name, text="", **details):
        effects = self.panel.handle(Event(name, text, now_s=self.now_s, **details))
        self.address = next((effect.route for effect in effects if isinstance(effect, Navigate)), self.address)
        return effects

    def play(self, real_s, frame_s=0.05):
        for _ in range(round(real_s / frame_s) + 1):
            self.now_s += frame_s
            self.send("tick")
        self.send("language")  # brings every readout and plot up to date
        return self

    def finish(self):
        while self.panel.wants_ticks:
            self.send("tick")
        return self

    def drag(self, start, end):
        for phase, point in (("down", start), ("move", end), ("up", end)):
            self.send("stage", phase, numbers=point)
