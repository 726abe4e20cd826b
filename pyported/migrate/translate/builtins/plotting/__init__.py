"""Octave's graphics functions as matplotlib.

matplotlib never replaces a picture, so ``hold`` is dropped. Instead, `windows` clears the figure
wherever Octave was seen to replace one.
"""
