"""What running code may use. Time is set by each job."""

MIB = 1024 * 1024

MEMORY = 2048 * MIB
PROCESSES = 32
OPEN_FILES = 256
DISK = 64 * MIB  # its scratch folder, and separately the results of one job


def resource_limits(memory: int) -> dict[str, int]:
    """What the kernel holds each process to, by the limit's name after ``RLIMIT_``."""
    return {"AS": MEMORY, "DATA": memory, "NOFILE": OPEN_FILES, "FSIZE": DISK, "CORE": 0}
