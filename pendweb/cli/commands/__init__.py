"""One module for each command, each with an `add_to(commands)` and a `run(arguments)`."""
