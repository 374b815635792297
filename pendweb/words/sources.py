"""What can go wrong with the page's camera and files."""

from pendweb.words.language import phrase

WORDS = {
    "run-hidden": phrase("The run ended when the page was hidden. What was measured until then is kept."),
    "run-camera-lost": phrase("The run ended when the camera was lost. What was measured until then is kept."),
    "run-camera-turned": phrase("The run ended when the phone was turned. What was measured until then is kept."),
    "run-screen-off": phrase(
        "The run ended when the screen went off or the page was hidden, which stops the sensor. "
        "What was measured until then is kept."
    ),
    "run-sensor-lost": phrase("The run ended when the sensor fell silent. What was measured until then is kept."),
    "sensor-refused": phrase(
        "The motion sensor was not allowed. Allow it in the browser's site settings and try again. "
        "On an iPhone, close Safari and open it again to be asked anew."
    ),
    "sensor-missing": phrase(
        "This device gives no rate of turning: it has no gyroscope, or the browser blocks it. "
        "Use another phone, or film the swing with the camera."
    ),
    "sensor-screen-off": phrase(
        "The screen went off or the page was hidden, which stops the sensor. "
        "Turn the sensor on again, and keep the page open."
    ),
    "run-fault": phrase("The run ended because of a fault in pendweb. What was measured until then is kept."),
    "fault": phrase("A fault in pendweb stopped this measurement. Try again, or try another recording."),
    "video-hevc-not-in-browser": phrase(
        "This browser cannot decode HEVC video. Open the file in Safari, or film again with the iPhone set to "
        "Settings → Camera → Formats → Most Compatible."
    ),
    "video-codec-not-in-browser": phrase(
        "This browser cannot decode this video's format ({codec}). Save it as MP4 (H.264), or try another browser."
    ),
    "video-container-not-in-browser": phrase(
        "The page reads MP4, MOV, WebM and MKV videos. Save this one as MP4, or measure it in the terminal."
    ),
    "video-reader-not-downloaded": phrase("The video reader could not be downloaded. Reconnect, then reload the page."),
    "video-stalled": phrase(
        "This browser stopped responding while it read the video. "
        "Copy the file to this device and try again, or try another browser."
    ),
    "video-stalled-midway": phrase(
        "This browser stopped reading the video at {seconds:.1f} s, so only that much was used. "
        "Try again, or try another browser."
    ),
    "video-stopped": phrase("Reading was stopped at {seconds:.1f} s, so the rest of the video was not used."),
    "file-not-read": phrase("Not read."),
    "fit-under-way": phrase("Fitting the motion…"),
    "run-gone": phrase("This run has been deleted."),
    "file-for-the-notebook": phrase("This is a notebook or a series. See the Notebook."),
    "file-gone": phrase("This file could not be opened. Copy it to this device, then choose it again."),
}
