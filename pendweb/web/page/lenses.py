"""Which of a device's cameras to open, and which side each is on."""

import re

# "camera2 0, facing back" in Chrome, "Camera 0, Facing back, Orientation 90" in Firefox. Android never translates it.
ANDROID_LABEL = re.compile(r"camera2? (\d+), facing (back|front)")
USB_NUMBER = re.compile(r" \([0-9a-f]+:[0-9a-f]+\)$")


class Lens:
    def __init__(self, device_id: str, label: str) -> None:
        self.device_id, self.label = device_id, label
        android = ANDROID_LABEL.match(label.lower())
        self.number = int(android.group(1)) if android else 0
        # Empty where the label is already in plain words.
        self.side = android.group(2) if android else ""

    def plain_label(self) -> str:
        return USB_NUMBER.sub("", self.label)


def in_order(lenses: list[Lens]) -> list[Lens]:
    """Android's rear lenses first and by number, which puts the main one at the head. Others keep their order."""
    places = sorted((lens.side != "back", lens.number, place) for place, lens in enumerate(lenses))
    return [lenses[place] for _, _, place in places]


def preferred(lenses: list[Lens], remembered: Lens | None) -> list[Lens]:
    """The user's last choice, then Android's main lens. Without either, the browser chooses.

    Asked for a rear camera, many Android phones open the ultra-wide, which bends the swing.
    """
    chosen = []
    if remembered:  # Safari changes the ids between visits, and two webcams may share a label
        chosen += [lens for lens in lenses if lens.device_id == remembered.device_id]
        chosen += [lens for lens in lenses if lens.label and lens.label == remembered.label]
    main = [lens for lens in in_order(lenses) if lens.side == "back"]
    return chosen[:1] + [lens for lens in main[:1] if lens not in chosen[:1]]
