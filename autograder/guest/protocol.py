"""Messages between the launcher and the server, or a child that has not yet run untrusted code."""

import os
import socket
from collections.abc import Sequence
from typing import Any

import msgpack

_HEADER = 4
_MAX_DESCRIPTORS = 8


def send_message(channel: socket.socket, message: dict[str, Any], descriptors: Sequence[int] = ()) -> None:
    """Send `message` and the open `descriptors` on `channel`."""
    body = msgpack.packb(message)
    header = len(body).to_bytes(_HEADER, "big")
    if descriptors:
        socket.send_fds(channel, [header], descriptors)
        channel.sendall(body)
    else:
        channel.sendall(header + body)


def receive_message(channel: socket.socket) -> tuple[dict[str, Any], list[int]]:
    """Return the next message on `channel` and its descriptors. Raise ConnectionError if it has closed."""
    header, descriptors, _, _ = socket.recv_fds(channel, _HEADER, _MAX_DESCRIPTORS)
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    size = int.from_bytes(header, "big")
    body = bytearray()
    while len(body) < size and (part := channel.recv(size - len(body))):
        body += part
    if not header or len(body) < size:
        raise ConnectionError("the sandbox's connection closed")
    return msgpack.unpackb(body, strict_map_key=False), descriptors
