"""The page, on MicroPython. It forwards events and paints views, and imports nothing else of the package.

MicroPython has no `typing`, so the name for a JavaScript object is defined once, in `browser`.
"""
