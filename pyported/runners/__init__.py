"""Run Octave or Python code under limits."""
