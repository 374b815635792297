"""Tables that the user brings: how they were read, and corrections to that."""
