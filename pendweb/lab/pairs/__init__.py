"""Double and coupled pendulums: `measure` takes them from a film or a table, and `results` shows what was found.

The simulator shares the form and the bands, and works without OpenCV. So nothing is imported here.
"""
