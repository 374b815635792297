"""Each kind of experiment, apart from any page or terminal."""
