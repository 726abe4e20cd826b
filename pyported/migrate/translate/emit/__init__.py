"""Emission: walk the Octave tree and build typed Python, as the analysis directs."""
