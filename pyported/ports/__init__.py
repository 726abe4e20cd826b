"""Python ports of the course's functions, a module for each folder of ``octave_ref``."""
