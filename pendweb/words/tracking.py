"""What can go wrong between a video and its track."""

from pendweb.words.language import phrase

WORDS = {
    "video-missing": phrase("There is no file called {name}. Check its name and folder."),
    "video-empty": phrase("This file is empty. Copy or save the video again."),
    "video-damaged": phrase("This file is damaged or is not a video. Copy it from the camera again."),
    "video-without-pictures": phrase("This file holds no pictures. Choose a video."),
    "video-without-times": phrase("This video does not say when its frames were taken. Use the camera's own file."),
    "video-codec-unknown": phrase("This video's format cannot be decoded. Save it as MP4 (H.264) and try again."),
    "video-too-long": phrase("This video is over two hours long. Trim it, or measure a part of it (--start, --end)."),
    "video-too-large": phrase(
        "This video is {width} × {height} pixels, which is more than 8K. Crop it or save a smaller copy."
    ),
    "video-too-small": phrase("This picture is only {width} × {height} pixels. Use a larger one."),
    "video-part-empty": phrase("The video has no frames between that start and end. Choose times inside it."),
    "video-slow-motion": phrase(
        "This file says that it is slow motion, {factor:g} times slower than life. "
        "If so, set the slow-motion factor to {factor:g} (--slowed)."
    ),
    "video-partly-damaged": phrase(
        "Part of this video is damaged or missing. What could be read, up to {seconds:.1f} s, was used."
    ),
    "nothing-swings": phrase(
        "Nothing was seen swinging. Keep the whole swing in the picture, in good light, for at least three swings."
    ),
    "nothing-swings/short": phrase(
        "This video is too short to show a swing: {frames} frames in {seconds:.1f} s. Film ten swings or more."
    ),
    "nothing-swings/sparse": phrase(
        "This video has only {rate_hz:.1f} frames a second, too few to follow a swing. Use the camera's own file."
    ),
    "nothing-swings/camera": phrase(
        "The view or its light changes too fast to find a swing in it. Prop the camera up against something."
    ),
    "nothing-swings/dark": phrase("The picture is dark, and nothing was seen moving in it. Turn on more light."),
    "nothing-swings/still": phrase(
        "Hardly anything was seen moving. Film from closer, with a bob that stands out from what is behind it."
    ),
    "nothing-swings/once": phrase(
        "Something moved, but was not seen to repeat its path. Film ten swings or more, with the whole swing in view."
    ),
    "nothing-swings/unsteady": phrase(
        "Something moves, but no steady swing along one path could be followed. "
        "Let the bob swing freely, before a plain background."
    ),
    "nothing-swings-there": phrase("Nothing swings at the chosen point. Choose a point on the bob's path."),
    "point-outside-picture": phrase("The chosen point is outside the picture, which is {width} × {height} pixels."),
    "mark-outside-film": phrase(
        "The mark at {time_s:.2f} s is outside the part that was read, from {first_s:.2f} to {last_s:.2f} s."
    ),
    "marks-lack-a-joint": phrase("Mark both the elbow and the tip, in the same frame (--mark)."),
    "marks-lack-the-pivot": phrase("The elbow's path does not show where the pivot is. Mark the pivot (--pivot)."),
    "marks-links-unclear": phrase(
        "The links could not be told from what is behind them. Mark the pivot too (--pivot), and try another frame."
    ),
    "marks-need-one-video": phrase("Marks and a pivot belong to one video. Give that video alone."),
    "several-swinging": phrase(
        "More than one thing swings here. If the wrong one was followed, point out the right one (--point)."
    ),
    "coach-too-dark": phrase("The picture is dark. Turn on more light."),
    "coach-camera-shaking": phrase("The camera is moving. Prop it up against something."),
    "coach-swing-too-small": phrase("The swing is small in the picture. Move the camera closer."),
    "coach-bob-leaves-picture": phrase("The bob leaves the picture. Move the camera back, or turn it."),
    "coach-not-square-on": phrase("The camera sees the swing from one side. Move it to face the swing."),
}
