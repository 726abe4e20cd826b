"""The parts of ``benchmarks.migrate``."""
