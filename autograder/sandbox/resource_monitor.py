"""Compares a run's resource usage, summed over its processes, with its limits."""

import os
import stat
from dataclasses import dataclass, field

from autograder.model.limits import KB, MB, Limits
from autograder.sandbox import processes
from autograder.sandbox.interactive import TimeBudget
from autograder.sandbox.result import MAX_SHARED_MAP, Limit
from autograder.sandbox.workspace import Workspace, get_disk_usage

_BUFFER_SIZES = {stat.S_IFIFO: 64 * KB, stat.S_IFSOCK: 256 * KB}  # The maximum capacity of each.


@dataclass
class ResourceMonitor:
    group: int
    uid: int | None
    limits: Limits
    workspace: Workspace
    records: int
    baseline: processes.MemoryUsage
    """The fork server's memory, which does not count against a run's limit."""
    budget: TimeBudget
    _suspected_violations: set[object] = field(default_factory=set)
    _previous_violations: set[object] = field(default_factory=set)

    def count_tasks(self) -> int:
        return sum(process.threads for process in processes.list_group_members(self.group))

    def find_exceeded_limit(self) -> Limit | None:
        """Poll the run once, and return a limit that it exceeds, or None."""
        self._previous_violations, self._suspected_violations = self._suspected_violations, set()
        members = processes.list_group_members(self.group)
        if sum(process.threads for process in members) > self.limits.processes:
            return "processes"
        self.budget.used_cpu_seconds = sum(process.cpu_seconds for process in members)
        if self.budget.used_cpu_seconds > self.budget.cpu_seconds and self._confirm_violation("cpu"):
            return "cpu"
        directories = [process.directory for process in members]
        deleted, over_memory = processes.call_as_uid(self.uid, lambda: self._inspect_processes(directories))
        if over_memory:
            return "memory"
        return "disk" if self.workspace.exceeds_size(self.limits.disk_mb * MB - deleted) else None

    def _confirm_violation(self, violation: object) -> bool:
        """Record `violation`, and return True if the previous poll also saw it: /proc is not atomic."""
        self._suspected_violations.add(violation)
        return violation in self._previous_violations

    def _inspect_processes(self, directories: list[str]) -> tuple[int, bool]:
        """Return the bytes in deleted files and memfds, and whether the run exceeds its memory limit."""
        uncountable = 2 * self.limits.disk_mb * MB
        opened = {}
        mapped: dict[int, bytes] = {}
        for directory in directories:
            try:
                mapped.update(processes.find_mapped_deleted_files(directory))
                opened.update(
                    {(file.st_dev, file.st_ino): file for file in processes.stat_open_files(directory)}
                )
            except PermissionError:  # Transient while a process exits, permanent if it is not dumpable.
                if processes.read_memory_usage(directory).private_bytes and self._confirm_violation(
                    directory
                ):
                    return uncountable, False
        records = os.fstat(self.records)
        deleted = sum(
            get_disk_usage(file)
            for file in opened.values()
            if stat.S_ISREG(file.st_mode) and file.st_nlink == 0 and not os.path.samestat(file, records)
        )
        in_kernel = sum(_BUFFER_SIZES.get(stat.S_IFMT(file.st_mode), 0) for file in opened.values())
        workspace_prefixes = os.fsencode(self.workspace.scratch), b"/memfd:"
        for inode in mapped.keys() - {inode for _, inode in opened}:
            if mapped[inode].startswith(b"/dev/zero"):
                in_kernel += MAX_SHARED_MAP
            elif mapped[inode].startswith(workspace_prefixes) and self._confirm_violation(inode):
                deleted = uncountable  # Its size cannot be read. Python's own mmap keeps the file open.
        return deleted, self._exceeds_memory(
            directories, self.limits.memory_mb * MB + self.baseline.private_bytes - in_kernel
        )

    def _exceeds_memory(self, directories: list[str], max_bytes: int) -> bool:
        if (
            sum(processes.read_memory_usage(directory).private_bytes for directory in directories)
            <= max_bytes
        ):
            return False
        if len(directories) == 1:
            return True
        return sum(
            map(processes.read_proportional_bytes, directories)
        ) > max_bytes and self._confirm_violation("memory")
