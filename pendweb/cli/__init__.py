"""Commands, video decoding and the site builder: the only code that sees the disk."""
