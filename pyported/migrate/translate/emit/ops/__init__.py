"""Translation of one operation on typed values: arithmetic, indexing, conversion and text."""
