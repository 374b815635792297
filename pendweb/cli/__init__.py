"""The commands and the site builder."""
