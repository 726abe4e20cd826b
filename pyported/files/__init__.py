"""Find, read and write files: text, folders and archives, notebooks, and output folders."""
