"""What can be wrong with a swing."""

from pendweb.words.language import phrase

WORDS = {
    "too-few-points": phrase("There are too few points to measure ({points}). Record at least two full swings."),
    "too-few-swings": phrase("There are fewer than two full swings. Let it swing ten times or more."),
    "too-few-swings/dies": phrase("The swing dies away too fast to be timed. Use a heavier bob, or less friction."),
    "no-free-swing": phrase("Nothing here swings freely. Let the bob go, and record ten swings without touching it."),
    "no-free-swing/sparse": phrase(
        "There are only about {points:.0f} points in each swing, too few to time it. Record ten or more in each."
    ),
    "no-free-swing/unsteady": phrase(
        "This goes to and fro, but not as steadily as a free swing. Let the bob go, and keep it clear of everything."
    ),
    "goes-round": phrase("This goes round instead of to and fro. Release the bob from rest, with no sideways push."),
    "no-such-swing": phrase("There is no such free swing in this recording. Choose one from 1 to {count}."),
    "too-few-passages": phrase("A period needs at least {least} times, over one full swing or more."),
    "passages-uneven": phrase("The time at {time_s:.2f} s is out of step with the others. Remove it or correct it."),
    "passages-too-far-apart": phrase(
        "The swings between {start_s:.1f} and {end_s:.1f} s cannot be counted safely. Add a time between them."
    ),
    "passage-strays": phrase("The time at {time_s:.2f} s strays from the steady beat of the others. Check it."),
    "few-swings": phrase("Only {swings:.1f} swings could be measured. Ten or more give a safer result."),
    "few-swings/unrepeated": phrase(
        "Only {swings:.1f} swings were seen, too few to check that the motion repeats. "
        "Take this result as rough, and record ten or more."
    ),
    "often-unseen": phrase("The bob was seen in only {percent:.0f} % of the frames. Keep all of its swing in view."),
    "poor-fit": phrase(
        "The points miss the fitted swing by {percent:.0f} % of its amplitude. "
        "Steady the camera or sensor, and keep the bob from wobbling."
    ),
    "swing-grows": phrase(
        "The swing grows by {percent:.0f} %, which no free swing does. "
        "Check that nothing drives it, and keep the camera still."
    ),
    "period-jumps": phrase("The period jumps by {percent:.1f} % during the run. Check that nothing slips or catches."),
    "no-decay": phrase(
        "The swing does not die down, as a free pendulum's does. If something drives it, this is the driver's period."
    ),
    "period-drifts": phrase(
        "Beyond what its amplitude explains, the period changes by {percent:.1f} % from the first half to the second, "
        "so its uncertainty is wider. An edited video can do that, and so can a string that slips or sticks."
    ),
    "frames-skipped": phrase(
        "The swing skips a frame now and then, {frames} in all. That does no harm in a video exported at another "
        "frame rate. If the camera lost them, the period is {period_s:.4f} s. Use the original file if you can."
    ),
    "frames-repeated": phrase(
        "The swing waits a frame now and then, {frames} in all. That does no harm in a video exported at another "
        "frame rate. If the picture stalled, the period is {period_s:.4f} s. Use the original file if you can."
    ),
    "timing-disagrees": phrase(
        "The picture shows a swing of {picture_deg:.0f}°, but the period shortens as that of {timing_deg:.0f}° would. "
        "The picture was believed, with a wider uncertainty. Film at the bob's height, and use the original file."
    ),
    "string-disagrees": phrase(
        "What looks like the string gives a swing of {pivot_deg:.0f}°, but the bend of the path gives {arc_deg:.0f}°. "
        "The path was believed. If you can see the pivot, mark it."
    ),
    "pivot-disagrees": phrase(
        "The marked pivot gives a swing of {pivot_deg:.0f}°, but the bend of the path gives {arc_deg:.0f}°. "
        "The mark was used. Check that it is where the string hangs from."
    ),
    "period-unsteady": phrase(
        "The period is not steady, so its uncertainty is wider. Use a firm support and keep out of draughts."
    ),
    "elliptical": phrase(
        "The bob swings in an ellipse, which lengthens the period. Release it from rest, with no sideways push."
    ),
    "not-free": phrase(
        "The motion is not quite that of a free pendulum. Check that the bob and the string touch nothing."
    ),
    "straight-path": phrase(
        "The path is straight, unlike a pendulum's, so the amplitude is unknown. Film the swing from the front, "
        "or if this is a mass on a spring, measure it as one (--kind spring)."
    ),
    "seldom-free": phrase(
        "It swings freely only from {start_s:.1f} to {end_s:.1f} s. Check that nothing touches or drives it."
    ),
    "off-square": phrase(
        "The camera seems to be at least {degrees}° off square to the swing, or the picture is stretched one way. "
        "That was allowed for, but makes the amplitude less sure. Face the swing straight on."
    ),
    "amplitude-unsure": phrase(
        "The amplitude is too uncertain to correct the period well. Film square on, and keep the swing under 20°."
    ),
    "speed-changes": phrase(
        "The speed changes {factor}-fold near {time_s:.1f} s, as in slow motion with normal ends. "
        "If the measured part is slowed, enter that factor."
    ),
    "pushed": phrase(
        "The bob seems to have been pushed near {time_s:.1f} s. Only what came before or after was measured."
    ),
    "collided": phrase(
        "The bob seems to have hit something near {time_s:.1f} s. Only what came before or after was measured."
    ),
    "time-jumps": phrase(
        "The swing skips near {time_s:.1f} s, as at a cut or a knock. Only what came before or after was measured."
    ),
}
