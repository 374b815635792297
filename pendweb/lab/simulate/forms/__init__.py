"""The settings of the simulator's panels, which also live in the address so that they can be shared."""
