"""Draft an assignment, test its tests, and make its handout."""

from pyported.authoring.samples import Sample, Samples

__all__ = ["Sample", "Samples"]
