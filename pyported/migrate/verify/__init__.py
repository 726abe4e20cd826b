"""Run the Octave original and the Python on the same inputs, and give each file a verdict."""
