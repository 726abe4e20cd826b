"""Observe Octave code, by putting stand-ins for printing, plotting and `input` beside it."""
