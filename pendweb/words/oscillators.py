"""What can be wrong with a mass on a spring, or with a phone as the bob."""

from pendweb.words.language import phrase

WORDS = {
    "curved-path": phrase(
        "The path is curved, unlike a spring's. If this is a pendulum, measure it as one (--kind pendulum)."
    ),
    "spring-sways": phrase(
        "The mass also moves sideways, {percent:.0f} % as far. Pull it straight along the spring, and only a little."
    ),
    "spring-has-no-length": phrase("A spring's period does not depend on a length. Give its mass instead (--mass)."),
    "spring-heavy": phrase(
        "The spring is heavier than its load, so counting a third of its mass is only roughly right. Use a larger mass."
    ),
    "sensor-still": phrase("The sensor felt no swing. Pull the phone aside, let it go, and record ten swings or more."),
    "sensor-twists": phrase(
        "The phone twists or circles as it swings, {percent:.0f} % as fast, which makes the amplitude less sure. "
        "Hang it from two strings, and let it go without a turn."
    ),
    "sensor-only-twists": phrase(
        "The phone turns about the vertical, so this is the period of a twist and not of a swing. "
        "Hang it from two strings, and pull it aside."
    ),
}
