"""The eight exercises of the machine-learning course, as ordinary assignments."""
