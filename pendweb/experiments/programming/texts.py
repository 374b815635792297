"""What the student is given to start from, and the remarks on each step of the exercise."""

from pendweb.words.language import phrase, say

TITLES = {
    "f": phrase("The equation of motion"),
    "euler": phrase("Euler's method"),
    "rk4": phrase("Runge-Kutta of fourth order"),
    "energies": phrase("The three energies"),
}
TASKS = {
    "f": phrase(
        "The state is X = [θ, ω], in radians. From θ″ = −(g/l) sin θ, let f return how fast both change. "
        "Then set X0 to a release from rest at 10°."
    ),
    "euler": phrase("Return the state one step dt later: X, plus dt times the slope f(X, t)."),
    "rk4": phrase(
        "Take four slopes: k₁ at the start, k₂ half a step along k₁, k₃ half a step along k₂, and k₄ a whole step "
        "along k₃. Step along their mean, with the weights 1, 2, 2 and 1."
    ),
    "energies": phrase(
        "Return the kinetic energy, the potential energy and their sum. "
        "The bob moves at l·ω, and is l·(1 − cos θ) above its lowest point."
    ),
}
REMARKS = {
    "code-unwritten": phrase("{name} is not written yet. Put your code in place of the three dots."),
    "code-arguments": phrase("Keep the first line as def {name}({arguments}), so that it can be checked."),
    "code-shape": phrase("{name} should give {count} numbers, in a list or an array."),
    "code-constants": phrase("This exercise has l = 1 m and g = 9.81 m/s². Try other values in the free sheet."),
    "f-swapped": phrase("The two are in the wrong order. The first is dθ/dt, which is ω."),
    "f-first": phrase("The first number should be dθ/dt. That is ω, the second number of X."),
    "f-sign": phrase("The sign is wrong. Gravity pulls the bob back, so θ″ is negative where θ is positive."),
    "f-degrees": phrase("θ is converted from degrees here, but it is in radians already."),
    "f-to-degrees": phrase("The sine takes radians. Do not turn θ into degrees first."),
    "f-small-angle": phrase("This is the approximation for small angles. Use sin θ in place of θ."),
    "f-cosine": phrase("The pull along the arc goes with sin θ. With cos θ, the bob would not rest at the bottom."),
    "f-inverted": phrase("This has l/g. The acceleration goes with g/l."),
    "f-root": phrase("√(g/l) is the angular frequency. The acceleration goes with its square, g/l."),
    "f-length": phrase("This multiplies by l, which does not show at 1 m. A longer pendulum is slower: divide by l."),
    "f-wrong": phrase("The first number is right. The second should be −(g/l) sin θ."),
    "start-degrees": phrase("f is right, but X0 starts at 10 radians, which is 573°. Convert it with np.radians."),
    "start-wrong": phrase("f is right. X0 should hold 10° in radians, and then a speed of zero."),
    "f-right": phrase("Right. A second-order equation has become two of first order."),
    "step-no-dt": phrase("The slope is a change per second. Multiply it by dt."),
    "step-only-change": phrase("This is only the change. Add it to X."),
    "step-backwards": phrase("This steps back in time. Add the change to X."),
    "step-stands-still": phrase("X comes back as it was. Return the new state."),
    "euler-updated": phrase(
        "One new value is used for the other. That is the semi-implicit method, which is better, "
        "but plain Euler takes both slopes from the old X."
    ),
    "euler-wrong": phrase("This is not X + dt·f(X, t). Take the slope once, at the start of the step."),
    "euler-right": phrase("Right. See how the swing grows: each step leaves the true path on its outside."),
    "rk4-weights": phrase("The weights of the slopes add up to {total:.3g}. They must add up to 1."),
    "rk4-order": phrase(
        "The observed order is {order}, where 4 was meant. Check that each slope uses the one before it, "
        "the two half steps, and the weights 1, 2, 2 and 1."
    ),
    "rk4-time": phrase(
        "Right for this pendulum. For a driven one, take k₂ and k₃ at the time t + dt/2, and k₄ at t + dt."
    ),
    "rk4-right": phrase("Right. The observed order is 4: half the step gives a sixteenth of the error."),
    "energies-swapped": phrase("Return the kinetic energy first, then the potential."),
    "kinetic-half": phrase("The kinetic energy is twice too large. It is ½mv²."),
    "kinetic-square": phrase("The kinetic energy goes with the square of the speed. In Python that is v**2."),
    "kinetic-length": phrase("The speed is l·ω, so its square has l². That does not show at 1 m."),
    "kinetic-wrong": phrase("The first number should be the kinetic energy, ½m(l·ω)²."),
    "potential-sign": phrase("This potential energy falls as the bob rises. Check its sign."),
    "potential-small-angle": phrase("½mglθ² holds for small angles only. The height is l·(1 − cos θ)."),
    "potential-sine": phrase("l·sin θ is how far the bob is to the side. Its height is l·(1 − cos θ)."),
    "potential-wrong": phrase("The second number should be the potential energy, m·g·l·(1 − cos θ)."),
    "total-wrong": phrase("The third number should be the sum of the first two."),
    "energies-right": phrase("Right. The total stays level, as it must without friction."),
}

EXERCISE = """g = 9.81  # m/s²
l = 1.0  # m
m = 1.0  # kg

# 1. {f}
X0 = ...

def f(X, t):
    theta, omega = X
    return ...

# 2. {euler}
def euler(f, X, t, dt):
    return ...

# 3. {rk4}
def rk4(f, X, t, dt):
    return ...

# 4. {energies}
def energies(X):
    theta, omega = X
    return ...
"""
SHEET = """# {model}
t = np.linspace(0, 10, 500)
w = np.sqrt(9.81 / 1.0)
plot(t, 10 * np.cos(w * t), "model",
     xlabel="t (s)", ylabel="θ (°)")

# {measured}
mine = [r for r in runs
        if r.kind == "simple"]
for run in mine[-1:]:
    print(run.name, run.period_s)
    plot(run.time_s,
         np.degrees(run.angle_rad),
         run.name, points=True)
"""


def starter(sheet: str) -> str:
    if sheet == "exercise":
        return EXERCISE.format(**{step: say(title) for step, title in TITLES.items()})
    return SHEET.format(model=say("A model of your own"), measured=say("Your latest run, if there is one"))
