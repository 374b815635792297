"""What can be wrong with double and coupled pendulums."""

from pendweb.lab.language import phrase

WORDS = {
    "link-without-size": phrase("Every mass and length must be above zero."),
    "link-centre-impossible": phrase(
        "The centre of mass must lie below the link's own joint, and within twice the link's length of it."
    ),
    "link-inertia-impossible": phrase(
        "No link of this mass and length has such a moment of inertia. Give it about the centre of mass, "
        "and check its unit."
    ),
    "spring-impossible": phrase("The spring must be fixed between the pivot and the bob, and pull rather than push."),
}
