"""Analysis: what is known about variables. Nothing here builds or reads Python."""
