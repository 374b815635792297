"""What the animated panels share: a clock, a memory and a stage."""
