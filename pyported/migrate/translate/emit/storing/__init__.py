"""Assignments to part of a variable: elements, fields, growth and deletion."""
