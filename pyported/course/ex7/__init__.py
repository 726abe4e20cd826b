"""K-means and principal components."""
