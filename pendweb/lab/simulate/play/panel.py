"""The play view. Any change to a pendulum lets it go again, so a timing always belongs to one set of settings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from pendweb.dynamics.release import HIGHEST_RELEASE_DEG
from pendweb.dynamics.simple import Pendulum
from pendweb.formats.figures import Curve, Plot
from pendweb.lab.events import (
    Closed,
    E,
    Edited,
    Effect,
    Event,
    Handlers,
    LanguageChanged,
    Opened,
    Pressed,
    Tick,
    Toggled,
    Touched,
)
from pendweb.lab.form import Form
from pendweb.lab.job import Throttle
from pendweb.lab.simulate.animation import TURN_S, Clock
from pendweb.lab.simulate.forms import OFF, ON, address, read_query, write_query
from pendweb.lab.simulate.play import picture
from pendweb.lab.simulate.play.bob import Bob
from pendweb.lab.simulate.play.settings import BUTTONS, OWN, SELECTS, SLIDERS, SWITCHES, PlaySettings
from pendweb.lab.simulate.play.timer import Timer
from pendweb.lab.simulate.presets import PLAY
from pendweb.lab.simulate.scene import RECENT_S, Hand, angle_towards
from pendweb.lab.view import Button, Part, Shown, Text, View
from pendweb.words.language import number, say
from pendweb.words.numbers import DEGREE, NumberRule

ROUTE = "simulate/play"
SLOW_MOTION = 0.25
# Safari throws an error at a page that rewrites its address as often as a slider moves.
ADDRESS_GAP_S = 0.5
GUESS = NumberRule(most=1000, positive=True)
# A hand on a stopwatch can do this well with five swings, but not from a wide release.
GOOD_GUESS = 0.02


class PlayPanel:
    def __init__(self) -> None:
        self._settings, self._defaults = PlaySettings(), PlaySettings()
        self._guess, self._has_guessed = Form({"guess": GUESS}), False
        self._hand, self._turns, self._addresses = Hand(), Throttle(TURN_S), Throttle(ADDRESS_GAP_S)
        self._is_open = self._paused = self._is_slow = self._has_opened = False
        self._timer: Timer | None = None
        self._starts, self._written_query = 0, ""
        self._restart()
        self._refresh()
        self.handlers = Handlers()
        self.handlers.on(Tick, self._tick)
        self._on(Opened, self._open)
        self._on(Closed, self._close)
        self._on(LanguageChanged, lambda _: None)
        self._on(Edited, lambda event: self._set(event.control, event.text), *SLIDERS, *SELECTS, "series")
        self._on(Toggled, lambda event: self._set(event.control, ON if event.is_on else OFF), *SWITCHES)
        self._on(Pressed, lambda event: self._set(event.control, event.value), *BUTTONS)
        self._on(Pressed, self._choose_preset, "preset")
        self._on(Pressed, self._pause, "pause")
        self._on(Pressed, self._switch_pace, "slow")
        self._on(Pressed, lambda _: self._restart(), "reset")
        self._on(Pressed, self._start_or_stop, "time")
        self._on(Pressed, self._save, "save")
        self._on(Edited, self._type_guess, "guess")
        self._on(Pressed, self._check_guess, "check")
        self._on(Pressed, lambda _: self._set("mystery", f"{self._settings.numbers['mystery'] + 1:.0f}"), "next-planet")
        self._on(Touched, self._touch, "stage")

    @property
    def wants_ticks(self) -> bool:
        return self._is_playing or (self._is_open and self._query != self._written_query)

    def handle(self, event: Event) -> Sequence[Effect]:
        return self.handlers.handle(event)

    def view(self) -> View:
        settings, (about_stage, about_bars) = self._settings, self._summaries
        arrows = bool(settings.chosen["velocity-arrow"]), bool(settings.chosen["force-arrows"])
        return {
            **self._controls,
            **self._readouts,
            "scenery": self._scenery,
            "stage": picture.stage(self._bobs, self._framing, *arrows, about_stage),
            "energy-bars": picture.energy_bars(self._bobs, not settings.is_unknown, about_bars),
        }

    @property
    def _is_playing(self) -> bool:
        return self._is_open and not self._paused and self._hand.bob is None

    def _on(self, kind: type[E], change: Callable[[E], Sequence[Effect] | None], *controls: str) -> None:
        def handler(event: E) -> Sequence[Effect]:
            effects = change(event) or ()
            self._refresh()
            return effects

        self.handlers.on(kind, handler, *controls)

    def _open(self, event: Opened) -> None:
        if not self._has_opened:
            self._has_opened, self._paused = True, event.reduced_motion
        self._is_open, self._written_query, self._clock = True, event.query, Clock()
        if event.query and event.query != self._query:
            self._load(event.query)

    def _close(self, _: Closed) -> None:
        self._is_open = False

    def _load(self, query: str) -> None:
        self._settings, self._has_guessed = PlaySettings(), False
        read_query(query, [self._settings])
        self._restart()

    def _choose_preset(self, event: Pressed) -> None:
        destination = self._settings.destination
        self._load(PLAY[event.value].query)
        self._settings.destination = destination

    def _set(self, name: str, text: str) -> None:
        before = self._problem()
        self._settings.type(name, text)
        if name in ("planet", "gravity", "mystery"):
            self._has_guessed = False
        if name in ("timer", "timed", "swings") and self._timer and self._timer.is_running:
            self._timer = None
        if self._problem() != before:
            self._restart()

    def _problem(self) -> list[tuple[Pendulum, float, float, float]]:
        settings, numbers = self._settings, self._settings.numbers
        return [
            (settings.pendulum(suffix), numbers[f"mass{suffix}"], numbers[f"angle{suffix}"], numbers["push"])
            for suffix in settings.suffixes
        ]

    def _restart(self) -> None:
        self._bobs = [Bob(*start) for start in self._problem()]
        self._clock, self._starts = Clock(), self._starts + 1
        if self._timer and self._timer.is_running:
            self._timer = None
        framing = picture.Framing.of(self._bobs)
        # A pivot that moved under a dragging finger would change the angle that it means.
        self._frame(framing if self._hand.bob is None else replace(framing, pivot_y=self._framing.pivot_y))

    def _frame(self, framing: picture.Framing) -> None:
        self._framing: picture.Framing = framing
        self._scenery = picture.scenery(framing)

    def _pause(self, _: Pressed) -> None:
        self._paused, self._clock = not self._paused, Clock()

    def _switch_pace(self, _: Pressed) -> None:
        self._is_slow = not self._is_slow

    def _touch(self, event: Touched) -> None:
        stage = picture.stage(self._bobs, self._framing, False, False, "")
        if (place := self._hand.follow(event, stage)) is not None:
            angle_deg = angle_towards(self._framing.pivot(place), event.point) / DEGREE
            angle_deg = min(max(round(angle_deg), -HIGHEST_RELEASE_DEG), HIGHEST_RELEASE_DEG)
            self._settings.type(f"angle{self._settings.suffixes[place]}", str(angle_deg))
            self._restart()
        self._clock = Clock()

    def _start_or_stop(self, _: Pressed) -> None:
        self._follow_passes()
        if not (self._timer and self._timer.is_running):
            chosen = self._settings.chosen
            bob = self._bobs[min(int(chosen["timed"]), len(self._bobs) - 1)]
            self._timer = Timer(bob, int(chosen["swings"]), chosen["timer"] == "gate", self._settings.planets_series)
            self._paused = False
        elif self._timer.is_gate:
            self._timer = None
        else:
            self._timer.stop()

    def _save(self, event: Pressed) -> Sequence[Effect]:
        named = self._settings.destination
        return (
            (self._timer.save(named["series"], named["group"], event.now_s),) if self._timer and self._can_save else ()
        )

    @property
    def _can_save(self) -> bool:
        timer = self._timer
        return timer is not None and timer.is_free_swing and not (timer.is_running or timer.is_saved)

    def _type_guess(self, event: Edited) -> None:
        self._guess.type("guess", event.text)
        self._has_guessed = False

    def _check_guess(self, _: Pressed) -> None:
        self._has_guessed = True

    def _tick(self, event: Tick) -> Sequence[Effect]:
        if self._is_playing:
            first = self._bobs[0].run
            self._clock.tick(first, event.now_s, SLOW_MOTION if self._is_slow else 1)
            for bob in self._bobs:
                bob.move_to(first.time)
            if (target := picture.Framing.of(self._bobs)) != self._framing:
                self._frame(self._framing.eased_towards(target))
            if self._turns.allows(event.now_s):
                self._read_out()
        if self._query == self._written_query or not self._addresses.allows(event.now_s):
            return ()
        self._written_query = self._query
        return (address(ROUTE, self._query),)

    def _follow_passes(self) -> None:
        for bob in self._bobs:
            passes = bob.take_passes()
            if self._timer and self._timer.bob is bob:
                self._timer.follow(passes)

    def _refresh(self) -> None:
        settings = self._settings
        self._query: str = write_query([settings], [self._defaults])
        self._summaries, self._scenery = picture.summaries(), picture.scenery(self._framing)
        parts: dict[str, Part] = {**settings.controls(), "world": Shown(settings.chosen["planet"])}
        for name, values in BUTTONS.items():
            parts |= {
                f"{name}-{value}": Button(pressed=value == settings.chosen[name]) for value in values if value != OWN
            }
        parts["pause"] = Button(say("Play") if self._paused else say("Pause"))
        parts["slow"] = Button(pressed=self._is_slow)
        if settings.chosen["second"]:
            parts["second-bob"] = Shown()
        if settings.is_unknown:
            parts |= {"mystery-card": Shown(), **self._guess.view(), "verdict": self._verdict()}
        for preset in PLAY.values():
            if preset.query and set(preset.query.split("&")) <= set(self._query.split("&")):
                parts["lesson"] = Text(say(preset.lesson))
        self._controls = parts
        self._read_out()

    def _read_out(self) -> None:
        self._follow_passes()
        timer = self._timer
        elapsed_s, is_running = (timer.elapsed_s, timer.is_running) if timer else (0.0, False)
        digits = ".3f" if timer and timer.is_gate and not is_running else ".2f"
        button = say("Start")
        if timer and is_running:
            button = say("Cancel") if timer.is_gate else say("Stop")
        parts: dict[str, Part] = {"elapsed": Text(f"{number(elapsed_s, digits)} s", elapsed_s), "time": Button(button)}
        parts |= {"save": Button(enabled=self._can_save), "status": self._status(), "angle-plot": self._angle_plot()}
        if timer and timer.is_saved:
            parts["notebook-link"] = Shown()
        self._readouts = parts

    def _status(self) -> Text:
        if not (timer := self._timer):
            if self._settings.chosen["timer"] == "gate":
                return Text(say("Press Start, and a light gate times the swings for you."), state="idle")
            return Text(say("Press Start as the bob passes the middle, then count its swings."), state="idle")
        if timer.is_running:
            return Text(timer.progress(), state="running")
        if timer.is_saved:
            saved = say("Saved in “{series}”. Now try another length.", series=timer.series)
            return Text(saved, timer.period_s, "done")
        period = number(timer.period_s, ".3f")
        if not timer.is_free_swing:
            return Text(
                say("Period: {period} s. Only a free swing can be saved.", period=period), timer.period_s, "done"
            )
        result = say("Period at {length:.2f} m: {period} s.", length=timer.bob.pendulum.length_m, period=period)
        return Text(result, timer.period_s, "done")

    def _verdict(self) -> Text:
        guess, gravity_m_s2 = self._guess.get("guess"), self._settings.gravity_m_s2
        if guess is None or not self._has_guessed:
            return Text(say("Time a small swing. Then g = 4π² × length ÷ period²."), state="idle")
        if math.isclose(guess, gravity_m_s2, rel_tol=GOOD_GUESS):
            return Text(say("You found it! Here g is {g:.2f} m/s².", g=gravity_m_s2), gravity_m_s2, "done")
        if guess < gravity_m_s2:
            return Text(say("Too low. A wide swing is slower: let go from 10° and time it again."), state="warning")
        return Text(say("Too high. One swing is there and back: count them again."), state="warning")

    def _angle_plot(self) -> Plot:
        curves = []
        for bob, colour in zip(self._bobs, picture.COLOURS, strict=False):
            time_s, angle_rad = bob.trace.columns()
            curves.append(Curve("", time_s, angle_rad / DEGREE, colour))
        end_s = max(self._bobs[0].run.time, RECENT_S)
        reach_rad = max(DEGREE, *(bob.reach_rad for bob in self._bobs))
        y_range = (-1.1 * reach_rad / DEGREE, 1.1 * reach_rad / DEGREE) if reach_rad < math.pi else None
        summary = say("From one crest to the next is one period.")
        x_range = end_s - RECENT_S, end_s
        return Plot(say("Time (s)"), say("Angle (°)"), tuple(curves), summary, x_range, y_range, subject=self._starts)
