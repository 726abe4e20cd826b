"""Octave source: lexer, grammar and tree."""
