"""The science of each kind of oscillator, with no screen and no disk.

An `Experiment` turns frames or a table into the recording of a `Run`, and a run into a `Result`.
"""
