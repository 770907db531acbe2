"""Keeps a bounded part of what a run writes to descriptors 1 and 2."""

_TRUNCATION_MARKER = b"[output truncated]\n"


class OutputBuffer:
    """Keeps at most `max_bytes` of a stream: all of it if it fits, and otherwise its first and last lines."""

    def __init__(self, max_bytes: int) -> None:
        self.total_bytes = 0
        self._max_bytes = max_bytes
        self._content = bytearray()

    def append(self, chunk: bytes) -> None:
        self.total_bytes += len(chunk)
        self._content += chunk
        if len(self._content) > 2 * self._max_bytes:
            del self._content[self._max_bytes // 2 : -self._max_bytes // 2]

    def to_bytes(self) -> bytes:
        """Return the kept output. Truncation drops whole lines, so it never alters a printed number."""
        if self.total_bytes <= self._max_bytes:
            return bytes(self._content)
        part_size = max(self._max_bytes - len(_TRUNCATION_MARKER), 0) // 2
        head = self._content[: self._content.rfind(b"\n", 0, part_size) + 1]
        tail = self._content[len(self._content) - part_size :].partition(b"\n")[2]
        return bytes(head + _TRUNCATION_MARKER + tail)[: self._max_bytes]
