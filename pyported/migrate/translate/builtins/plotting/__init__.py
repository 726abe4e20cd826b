"""Octave's graphics functions as matplotlib."""
