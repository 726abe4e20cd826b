"""Results as terminal text, HTML and CSV, and the folders they are written to."""
