"""What one run may use."""

from dataclasses import dataclass

KB = 1 << 10
MB = 1 << 20


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 30
    wall_seconds: float = 300
    memory_mb: int = 1024
    processes: int = 64
    output_kb: int = 4096
    disk_mb: int = 128
