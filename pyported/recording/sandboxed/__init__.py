"""Files that are copied into the sandbox to record calls there."""
