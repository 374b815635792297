"""What can go wrong in a simulation."""

from pendweb.words.language import phrase

WORDS = {
    "blew-up": phrase(
        "The run blew up at {time_s:.4g} s: each step made the last one's error larger. "
        "Use a smaller step or a method of higher order."
    ),
    "min-dt-above-max-dt": phrase(
        "The shortest step (--dt), {min_dt} s, is above the longest (--max-dt), {max_dt} s. Lower the one or raise "
        "the other."
    ),
    "tableau-huge-number": phrase(
        "“{word}” is too large for a coefficient. Check it for a missing decimal point or /."
    ),
    "tableau-implicit": phrase(
        "Row {row} has a number on or above the diagonal, which makes the method implicit. "
        "Only explicit methods run here: each stage may use only the stages before it."
    ),
    "tableau-not-a-number": phrase(
        "“{word}” is not a number. Write decimals, fractions or roots, such as 0.25, -3/8 or (2-sqrt(2))/6."
    ),
    "tableau-ragged": phrase("Row {row} should hold {needed} numbers, counting its c, but holds {found}."),
    "tableau-ragged-nodes": phrase("c needs one number for each row of A: {needed}, not {found}."),
    "tableau-ragged-weights": phrase("A row of weights needs one number for each stage: {needed}, not {found}."),
    "tableau-same-weights": phrase(
        "The two rows of weights are the same, so they cannot estimate the error. Change or remove the second."
    ),
    "tableau-too-long": phrase("A tableau can have at most {most} stages."),
    "tableau-without-weights": phrase("Write one row for each stage, and under them one or two rows of weights."),
    "too-many-steps": phrase(
        "This run needs about {millions:.12g} million steps, and the limit is {most_millions} million. "
        "Shorten it, or allow longer steps."
    ),
    "runs-out-of-range": phrase("Use between {least} and {most} runs."),
    "negative-uncertainty": phrase("An uncertainty cannot be negative. Type 0 for a value that is known exactly."),
    "uncertainty-too-large": phrase(
        "The uncertainty of a mass or a length can be at most {percent:.0f} % of it. Check its unit, or measure again."
    ),
    "bad-setting": phrase("{name} cannot be {value}. {reason}"),
    "unknown-choice": phrase("There is no “{name}”. Choose one of: {names}."),
    "release-out-of-range": phrase("Hanging straight down, the bob would never move. Use an angle up to {most_deg}°."),
    "tableau-unbalanced": phrase(
        "Row {row} of the tableau adds up to {total:.10g}, but its c is {node:.10g}. Check it for a typing slip."
    ),
    "tableau-rounded": phrase(
        "With rounded decimals a tableau misses its conditions a little, so at short steps its error stops falling. "
        "Give more digits, or fractions such as 1/6."
    ),
    "tableau-not-text": phrase("{name} is not plain text. Save the tableau as a text or CSV file."),
    "tableau-without-order": phrase("The weights do not add up to 1, so the pendulum runs at the wrong pace."),
    "min-dt-overrides": phrase(
        "The shortest step (--dt) overrode the allowed error (--epsilon) in {held} of {steps} steps, whose errors "
        "are larger than you asked for. Lower the one or raise the other."
    ),
    "max-dt-overrides": phrase(
        "The longest step (--max-dt) overrode the allowed error (--epsilon) in {held} of {steps} steps, which are "
        "shorter than they need to be."
    ),
    "step-is-fixed": phrase(
        "This method has a fixed step (--dt), so the settings of an adaptive one (--max-dt, --epsilon, --safety) do"
        " nothing."
    ),
    "drive-incomplete": phrase("A drive needs both its strength (--drive) and its frequency (--drive-frequency)."),
    "driven-swing-lost": phrase(
        "The error has grown larger than the swing itself. If a smaller step only puts that off, the motion is "
        "chaotic, and no run can follow it for long."
    ),
    "swing-lost": phrase(
        "The error has grown larger than the swing itself. Use a smaller step or a method of higher order."
    ),
    "reference-no-better": phrase(
        "Errors are measured from a run whose allowed error (--epsilon) is {epsilon}, which is hardly better than "
        "this one."
    ),
    "not-symplectic-here": phrase(
        "This method keeps the energy only where forces depend on position alone. "
        "The links also pull on each other by their speeds, so here the energy drifts."
    ),
    "odeint-own-steps": phrase(
        "SciPy's odeint chooses its own steps, so the longest step (--max-dt) and the safety factor (--safety) do "
        "nothing."
    ),
    "odeint-failed": phrase("SciPy's odeint gave up: {reason}"),
    "odeint-only-stored": phrase(
        "This site has SciPy's odeint only for the classic exercise. Dormand-Prince stands in, at the same tolerance."
    ),
    "odeint-out-of-reach": phrase("SciPy's odeint cannot do this run in the page. Dormand-Prince stands in for it."),
    "odeint-on-its-way": phrase("Fetching SciPy's odeint…"),
    "odeint-not-loaded": phrase(
        "Load SciPy to run its odeint with these settings. Until then, Dormand-Prince stands in."
    ),
    "odeint-unreachable": phrase("SciPy's odeint could not be fetched. Check the connection and try again."),
    "too-many-methods": phrase("Up to {most} methods fit in one plot. Untick one first."),
    "nothing-to-overlay": phrase("The measurement ends before the bob first stands still. Measure a longer stretch."),
}
