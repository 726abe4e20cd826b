"""Signals, statistics, control and images, from Octave and its packages, as far as SciPy goes."""
