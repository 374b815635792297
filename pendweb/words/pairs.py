"""What can be wrong with double and coupled pendulums."""

from pendweb.words.language import phrase

WORDS = {
    "link-without-size": phrase("Every mass and length must be above zero."),
    "link-centre-impossible": phrase(
        "The centre of mass must lie below the link's own joint, and within twice the link's length of it."
    ),
    "link-inertia-impossible": phrase(
        "No link of this mass and length has such a moment of inertia. Give it about the centre of mass, "
        "and check its unit."
    ),
    "rig-incomplete": phrase(
        "A double pendulum's set-up needs the tables [upper] and [lower], each with at least mass_kg and length_m."
    ),
    "rig-shape": phrase(
        'The shape of a link must be "bar" or "point". For another body, give centre_m and inertia_kg_m2.'
    ),
    "spring-impossible": phrase("The spring must be fixed between the pivot and the bob, and pull rather than push."),
    "pair-too-short": phrase("Both angles are known in too few frames. Record a few seconds with both parts in view."),
    "pair-not-moving": phrase("Nothing swings in this recording. Release the pendulums and record a few seconds."),
    "pair-too-few-frames": phrase(
        "The angles jump too far from one frame to the next to be followed. Record more frames per second, "
        "or check that these are a pendulum's angles."
    ),
    "pair-many-gaps": phrase(
        "Both angles are known in only {percent:.0f} % of the frames. More light and a plain background help."
    ),
    "coupled-flat-arcs": phrase(
        "The paths are too flat to tell how large the angles are. The periods and the coupling do not depend on that."
    ),
    "pair-table-columns": phrase(
        "{name} must hold two angles, or the x and y of two or three markers. Its columns are: {known}. "
        "A table of one pendulum is measured as a simple pendulum."
    ),
    "pair-assumed-degrees": phrase("The table names no unit for its angles, so they were read as degrees."),
    "pair-assumed-radians": phrase("The table names no unit for its angles, so they were read as radians."),
    "double-is-simple": phrase("This moves as one body, with no bend at an elbow. Measure it as a simple pendulum."),
    "double-not-found": phrase(
        "No double pendulum was found. Keep its whole reach in view and let it swing for five seconds, "
        "or point out the elbow and then the tip (--point). "
        "A single bob is measured as a simple pendulum."
    ),
    "coupled-not-found": phrase(
        "Two swinging bobs were not found. Film both from the front for five swings or more, "
        "or point out each bob (--point)."
    ),
    "double-markers-not-linked": phrase(
        "The markers do not keep their distances as two rigid links would. Mark the elbow and the tip, "
        "and film square on with a still camera."
    ),
    "double-too-short": phrase(
        "The pendulum is never seen moving freely for {seconds:.1f} s in ten frames or more. Let go of it and record "
        "for longer. If the live picture stuttered, film a video and open that."
    ),
    "double-law-fails": phrase(
        "No double pendulum moves like this, so the fit does not converge. Check that these are the angles of "
        "its two links, that nothing touches or drives them, and that the frame times are true."
    ),
    "double-not-converged": phrase(
        "The fit did not converge, so do not rely on its values. Try a gentler release or more frames per second."
    ),
    "double-poor-fit": phrase(
        "The fitted model misses the angles by {rms_deg:.1f}°, so its values are rough. Uneven frame times, "
        "a slanted camera or a wobbling stand can do this."
    ),
    "double-pieces-left-out": phrase(
        "{count} of {total} pieces fit far worse than the rest and are left out of the residual. "
        "The pendulum may have been touched or lost there."
    ),
    "double-poorly-known": phrase(
        "This motion leaves some parameters uncertain by over 10 %. Record for longer, and release the links "
        "at different angles so that the elbow bends well."
    ),
    "double-trials-differ": phrase(
        "{count} of {total} trials start more than 5° from the compared one. They count in the fit, but not in "
        "the mean. To average trials, release each from the same position."
    ),
    "double-horizon-not-reached": phrase(
        "The model still holds when the comparison ends, so its horizon is at least {seconds:.2f} s."
    ),
    "own-curve-not-angles": phrase(
        "Your own curve must be a table of the time and both angles, such as t_s, angle1_deg and angle2_deg."
    ),
    "own-curve-not-from-zero": phrase("Your own curve must begin at the release, with a time of 0."),
    "double-length-differs": phrase(
        "The motion is that of an upper link of {found_cm:.3g} cm, not {typed_cm:.3g} cm. Check that length, "
        "from joint to joint. If it is right, the recording runs {factor:.2g} times as long as life."
    ),
    "coupled-no-steady-swing": phrase(
        "The two pendulums never swing freely for three periods as coupled pendulums do. Let go of both, "
        "keep the swings under about 30°, and record for longer."
    ),
    "coupled-in-phase-only": phrase(
        "Only the in-phase mode is excited, so there is no beat. For both modes, hold one pendulum at rest "
        "and release the other."
    ),
    "coupled-opposed-only": phrase(
        "Only the opposed mode is excited, so there is no beat. For both modes, hold one pendulum at rest "
        "and release the other."
    ),
    "coupled-one-pendulum": phrase(
        "Only one of the pendulums swings, and no energy reaches the other. Check the spring, or record for longer."
    ),
    "coupled-modes-not-separated": phrase(
        "Energy passes between the pendulums too slowly to separate the two modes, so the period lies between "
        "theirs. Record until the first pendulum has come to a standstill, or use a stiffer spring."
    ),
    "coupled-not-joined": phrase(
        "Each pendulum keeps to its own period, so there is no beat and no coupling. Check the spring, "
        "and adjust the pendulums to the same period with the spring off."
    ),
    "coupled-unlike": phrase(
        "The pendulums do not share the modes equally, so their own periods differ and the coupling is "
        "overstated. Adjust them to the same period with the spring off."
    ),
    "coupled-under-one-beat": phrase(
        "The recording is shorter than one beat of about {seconds:.0f} s. Record a few beats for a sure value."
    ),
    "coupled-poor-fit": phrase(
        "The modes leave {percent:.0f} % of the motion unexplained, so the values are rough. Use smaller swings, "
        "and record for longer without touching the pendulums."
    ),
}
