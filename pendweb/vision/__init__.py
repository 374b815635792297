"""From frames to a track: finding the bob, following it, and the camera's own motion."""
