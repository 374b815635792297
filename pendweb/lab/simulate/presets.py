"""Settings worth trying, each with what to look for."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qs

from pendweb.lab.view import Button, Part, Text
from pendweb.words.language import phrase, say


@dataclass(frozen=True)
class Preset:
    """The query holds what differs from the defaults, as the address does."""

    query: str
    lesson: str


Presets = Mapping[str, Preset]

LIVE: Presets = {
    "usual": Preset(
        "",
        phrase(
            "A computer moves the bob in small steps, and each is a little wrong. Here the error is too small to see."
        ),
    ),
    "euler": Preset(
        "method=euler&min-dt=0.02&angle=30",
        phrase("Every Euler step adds energy, so the bob climbs past its release. Halve Min dt: does the error halve?"),
    ),
    "symplectic": Preset(
        "method=semi-implicit-euler&min-dt=0.1&angle=60",
        phrase(
            "The steps are long and crude, yet the energy only wobbles. The bob keeps its height and loses its timing."
        ),
    ),
    "long-steps": Preset(
        "method=rk4&min-dt=0.25&angle=60",
        phrase(
            "RK4 gets by with nine steps to a swing, and slowly loses energy. Halve Min dt, and most of the error goes."
        ),
    ),
    "top": Preset(
        "epsilon=1e-4&max-dt=1&angle=179",
        phrase(
            "Near the top, a tiny error in energy is a large one in time. Watch the step adapt, then lower Epsilon."
        ),
    ),
    "turns": Preset(
        "angle=0&push=365",
        phrase("A hard push carries the bob over the top. Below 358.9 °/s it falls back: try both sides of that."),
    ),
    "resonance": Preset(
        "angle=0&friction=on&damping=0.3&driven=on&drive=0.2&drive-frequency=0.5",
        phrase(
            "A weak drive at the pendulum's own pace builds a wide swing. Change its frequency, and watch the orange "
            "dot."
        ),
    ),
    "doubling": Preset(
        "friction=on&damping=0.783&driven=on&drive=10.5&drive-frequency=0.33233",
        phrase(
            "Driven hard, the swing repeats only every second period: two dots. With a drive of 8.8 there is just one."
        ),
    ),
    "chaos": Preset(
        "friction=on&damping=0.783&driven=on&drive=11.28&drive-frequency=0.33233",
        phrase("A little harder, and it never repeats. Yet the dots are not random: they draw a strange attractor."),
    ),
}
COMPARE: Presets = {
    "usual": Preset(
        "", phrase("Three methods solve one pendulum. Without friction, the total energy of each should stay level.")
    ),
    "linear": Preset(
        "model=linear&gravity=2&duration=30&dt=0.1&methods=euler,heun,rk4,verlet",
        phrase("The exact answer is a cosine. Heun and Verlet have the same order, but only one keeps the energy."),
    ),
    "blow-up": Preset(
        "model=linear&duration=12&dt=0.1&methods=euler,rk4,semi-implicit-euler",
        phrase("Each Euler step multiplies the energy by 1 + (ω·dt)². A shorter step only puts off the end."),
    ),
    "top": Preset(
        "angle=179&duration=30&dt=0.05&methods=rk4,dopri5,verlet",
        phrase("How long the bob lingers near the top depends on the last digits of its energy, so small errors show."),
    ),
}
DOUBLE: Presets = {
    "usual": Preset(
        "",
        phrase("The orange twin starts a ten-thousandth of a degree away. Count the seconds until you can see it go."),
    ),
    "gentle": Preset(
        "angle1=30&angle2=30",
        phrase("With little energy there is no chaos: the twins stay together, swing after swing."),
    ),
    "opposed": Preset(
        "angle1=10&angle2=-21",
        phrase("Let go in this shape, the links swing against each other with one period. That is a normal mode."),
    ),
    "friction": Preset(
        "pivot-viscous=1&elbow-viscous=0.2",
        phrase("The bearings drain the energy. Once too little is left to turn a link over, the chaos ends."),
    ),
}
PLAY: Presets = {
    "usual": Preset(
        "",
        "",
    ),
    "turns": Preset(
        "angle=0&push=370",
        phrase("Pushed hard enough, the bob goes over the top. How slow a start will still do?"),
    ),
    "resonance": Preset(
        "angle=0&friction=15&drive=0.5",
        phrase("Small pushes at the right pace build a wide swing. Change their frequency, or the length."),
    ),
    "chaos": Preset(
        "second=on&length2=1&angle2=31&friction=78.3&drive=11.28&drive-frequency=0.33233",
        phrase("These twins start one degree apart. Watch how long they agree."),
    ),
}


def show_presets(presets: Presets, query: str) -> dict[str, Part]:
    """The one that has these settings is pressed and gives its lesson, also when they came in a link."""
    own = say("These are your own settings. The address holds them, so copy it to share them.")
    parts: dict[str, Part] = {"lesson": Text(own)}
    for name, preset in presets.items():
        is_chosen = parse_qs(preset.query) == parse_qs(query, keep_blank_values=True)
        parts[f"preset-{name}"] = Button(pressed=is_chosen)
        if is_chosen:
            parts["lesson"] = Text(say(preset.lesson))
    return parts
