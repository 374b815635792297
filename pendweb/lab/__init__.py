"""State machines: events in, plain view data out."""
