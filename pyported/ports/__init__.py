"""The course's functions, under their Octave names and with their arguments in the same order.

Shapes are written as in NumPy, for m examples, n features and K classes or clusters. A vector
argument may be 1-D, a row or a column; a vector result is 1-D. No argument is changed, and one of
the wrong size raises ArgumentError.
"""
