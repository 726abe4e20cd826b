"""Learning management systems: their downloads in, their gradebooks out."""
