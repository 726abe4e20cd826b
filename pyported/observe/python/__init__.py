"""Observe Python code, by replacing printing, plotting and `input` while it runs."""
