"""One-vs-all and forward propagation."""
