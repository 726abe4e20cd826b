"""``pyported fit``: a regularized model for a data file, at one penalty or several."""
