"""Translate Octave code to NumPy, and check the translation against Octave."""
