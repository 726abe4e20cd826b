"""Assignments to part of a variable: elements, fields, growth and deletion."""

from pyported.migrate.translate.emit.storing.containers import store_into

__all__ = ["store_into"]
