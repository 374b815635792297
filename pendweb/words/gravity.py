"""What can be wrong with a set-up or its g."""

from pendweb.words.language import phrase

WORDS = {
    "setup-not-text": phrase("The set-up must be a short text file, with lines such as length_m = 0.458."),
    "setup-not-toml": phrase(
        "The set-up file is not valid TOML: {cause}. Write lines such as length_m = 0.458, with a point and no unit."
    ),
    "setup-version": phrase("The set-up file is of a version that this pendweb does not know. Update pendweb."),
    "setup-mistyped-key": phrase("The set-up file has the unknown key {key!r}. Did you mean {alike}?"),
    "setup-unknown-key": phrase("The set-up file has the unknown key {key!r}. The keys are: {known}."),
    "setup-shape": phrase('The shape must be "ball", "rod" or "phone".'),
    "setup-out-of-range": phrase("{name} must be a number from {least} to {most}."),
    "bob-too-large": phrase("A ball this wide would reach past the pivot. Check its diameter and the length."),
    "g-without-amplitude": phrase(
        "These data hold no angle, so g is not corrected for the size of the swing. At 10° it comes out 0.4 % low."
    ),
    "g-far-off": phrase("g came out as {g:.4g} m/s², far from the {expected:.3f} m/s² expected."),
    "g-wrong-unit": phrase("Is the length in the wrong unit? {length_cm:.4g} cm would fit this period."),
    "g-half-period": phrase(
        "Is this half the period? One period is there and back, while a height, a speed or a passage of the middle "
        "comes twice in that time."
    ),
    "g-double-period": phrase("Were two swings taken for one? Half this period would fit."),
    "g-miscounted": phrase(
        "Were the swings miscounted? {likely} would fit, in place of {stated}. Count the release as zero."
    ),
    "g-frame-rate": phrase(
        "Is the frame rate wrong? It fits {filmed} frames a second that are played or counted at {played}. "
        "If so, set {factor:.4g} as the slow-motion factor (--slowed)."
    ),
    "g-mass-unit": phrase("Is the bob's mass in the wrong unit? It is too light for a bob. 0.05 kg is 50 g."),
    "series-g-unit": phrase("Are the lengths in the wrong unit? They seem {factor} times their true size."),
    "period-implausible": phrase("A period of {period_s:.3g} s needs a pendulum {length:.12g} m long."),
    "period-milliseconds": phrase("Are the times in milliseconds? If so, choose that unit (--time-unit)."),
    "period-slow-motion": phrase(
        "Is this slow motion, or are frames counted as seconds? Set the slow-motion factor (--slowed), or the rate."
    ),
    "period-too-fast": phrase(
        "Check the unit of time and the frame rate, and that this is the swing itself and no vibration."
    ),
    "g-inches": phrase("Was the length read in inches? One inch is 2.54 cm."),
    "g-slow-motion": phrase(
        "Is this slow motion? If it plays {factor} times slower than life, set the slow-motion factor (--slowed)."
    ),
    "g-frames-lost": phrase("g would fit if the frames that the swing skips or repeats are the camera's fault."),
    "g-not-slowed": phrase("The period fits a film at normal speed. Clear the slow-motion factor (--slowed)."),
    "g-rod": phrase("Is it a rod? A rod swings like a shorter string: choose that shape and give its whole length."),
    "g-not-a-rod": phrase("The period fits a ball on a string, or a rod that is longer. Check the shape."),
    "g-length-too-long": phrase(
        "The length may be {by_cm:.1f} cm too long. Measure from the pivot to the bob's centre, not to its bottom."
    ),
    "g-length-too-short": phrase(
        "The length may be {by_cm:.1f} cm too short. Measure from the pivot to the bob's centre, not to its top."
    ),
    "g-unexplained": phrase(
        "This period needs a length of {length_cm:.4g} cm. "
        "Check the length and its unit, the shape, and whether the film is in slow motion."
    ),
}
# In place of those that name g or the length that would fit, while answers are hidden.
WITHOUT_THE_ANSWER = {
    **dict.fromkeys(
        ("g-far-off", "series-g-far-off", "period-implausible"),
        phrase("The period is not one that a pendulum of this length has on Earth."),
    ),
    **dict.fromkeys(
        ("g-wrong-unit", "g-length-too-long", "g-length-too-short", "g-unexplained"),
        phrase("Check the length and its unit. Measure from the pivot to the bob's centre."),
    ),
}
