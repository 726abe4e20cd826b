"""The output tree: its own nodes, its names, and how it is printed."""
