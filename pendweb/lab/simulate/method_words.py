"""What each method is called, and its idea in a sentence."""

from pendweb.words.language import phrase, say

CUSTOM = "custom"
TITLES = {
    "euler": phrase("Euler"),
    "midpoint": phrase("Midpoint"),
    "heun": phrase("Heun"),
    "ralston": phrase("Ralston"),
    "kutta3": phrase("Kutta's third order"),
    "rk4": phrase("Classical RK4"),
    "rk38": phrase("The 3/8 rule"),
    "heun-euler": phrase("Heun-Euler 2(1)"),
    "bogacki-shampine": phrase("Bogacki-Shampine 3(2)"),
    "fehlberg": phrase("Fehlberg 5(4)"),
    "cash-karp": phrase("Cash-Karp 5(4)"),
    "dopri5": phrase("Dormand-Prince 5(4)"),
    "tsit5": phrase("Tsitouras 5(4)"),
    "semi-implicit-euler": phrase("Semi-implicit Euler"),
    "verlet": phrase("Velocity Verlet"),
    "odeint": phrase("SciPy's odeint"),
    CUSTOM: phrase("Your own tableau"),
}
NOTES = {
    "euler": phrase(
        "Follows the slope at the start of each step. It always lands outside the curve, so the swing grows."
    ),
    "midpoint": phrase("Looks half a step ahead, then takes the whole step with the slope that it found there."),
    "heun": phrase("Tries an Euler step, then steps with the mean of the slopes at its two ends."),
    "ralston": phrase("Looks two thirds of a step ahead, which gives the smallest error bound that two slopes can."),
    "kutta3": phrase("Mixes the slopes at the start, the middle and the end, as Simpson's rule does."),
    "rk4": phrase("Four slopes in each step: at the start, twice in the middle, and at the end."),
    "rk38": phrase("Like RK4, but its four slopes are spread evenly over the step."),
    "heun-euler": phrase("The simplest adaptive method: the gap between Heun's step and Euler's estimates the error."),
    "bogacki-shampine": phrase(
        "Adaptive, with three new slopes in each step. It is cheap when a few digits are enough."
    ),
    "fehlberg": phrase("Adaptive. Six slopes give two results, and the better one is kept here."),
    "cash-karp": phrase("Adaptive, with six slopes, and usually a smaller error than Fehlberg's."),
    "dopri5": phrase("Adaptive, and the usual choice of scientific software."),
    "tsit5": phrase("Adaptive. It costs the same as Dormand-Prince, and was tuned by computer to err less."),
    "semi-implicit-euler": phrase(
        "Euler with one change: it moves with the new velocity. The energy then wobbles, but never drifts."
    ),
    "verlet": phrase(
        "Half a push, a move, and half a push. It keeps the energy, so it is used for planets and molecules."
    ),
    CUSTOM: phrase("Edit it under “Inside the method”."),
}


def title(method_name: str) -> str:
    return say(TITLES[method_name])


def note(method_name: str) -> str:
    return say(NOTES[method_name])
