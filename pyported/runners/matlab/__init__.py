"""What lets MATLAB code run in Octave. The Runner applies it to every Octave program.

``library`` puts the functions that Octave lacks on the path, and ``program`` rewrites the files
that use MATLAB's syntax. Neither changes what valid Octave means. Where the languages disagree, a
file is read as MATLAB only if it declares that dialect, and ``readings`` says which are worth a
try.
"""
