"""Migrate, cross-check and autograde Octave/MATLAB coursework."""
