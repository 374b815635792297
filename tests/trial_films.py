"""Makes the tiny videos on which "Check this device" tries a browser's decoders.

python -m tests.trial_films
"""

from pathlib import Path

import av
import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "site" / "trial-films"
ENCODERS = {
    "h264": ("libx264", {}),
    "hevc": ("libx265", {"x265-params": "info=0:log-level=none"}),
    "vp9": ("libvpx-vp9", {}),
}
FRAMES = 6


def write(name):
    """Upright, the top is white. Hardware decoders refuse much smaller pictures."""
    upright = np.zeros((320, 240, 3), np.uint8)
    upright[:160] = 255
    encoder, options = ENCODERS[name]
    with av.open(str(FOLDER / f"{name}.mp4"), "w", options={"movflags": "faststart"}) as container:
        stream = container.add_stream(encoder, rate=30, options=options, width=320, height=240, pix_fmt="yuv420p")
        stream.set_display_rotation(90)
        if name == "hevc":
            stream.codec_tag = "hvc1"  # the only one that Apple's players take
        for _ in range(FRAMES):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.rot90(upright, -1).copy(), "rgb24")))
        container.mux(stream.encode())


if __name__ == "__main__":
    for each in ENCODERS:
        write(each)
