"""What running code may use. Time is set by each job."""

MIB = 1024 * 1024

MEMORY = 2048 * MIB
PROCESSES = 32
OPEN_FILES = 256
DISK = 64 * MIB  # its scratch folder, and separately the results of one job
