"""Lets valid programs work without /dev/shm, sockets or /proc, none of which a run may touch.

Semaphores, shared memory and `multiprocessing`'s listeners become files in the run's own temporary directory.
This is convenience, not confinement. The server imports this module, and interpreters that a run starts load
a copy as `sitecustomize`, so it uses the standard library only.
"""

import ctypes
import importlib.machinery
import mmap
import os
import sys
from typing import Any

_CPU_COUNT = 2  # On any machine, so that a pool of the default size fits the limits.
_TOKEN_SIZE = 16

_libc = ctypes.CDLL(None)
_semaphores: Any = importlib.import_module("_multiprocessing")
_shared_memory: Any = importlib.import_module("_posixshmem")
_NativeSemLock: Any = _semaphores.SemLock


def _get_backing_path(name: str) -> str:
    return os.path.join(os.environ["TMPDIR"], "shm" + name.replace("/", "."))


def _open_backing_file(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(_get_backing_path(name), flags, mode)


def _unlink_backing_file(name: str) -> None:
    os.unlink(_get_backing_path(name))


def _map_backing_file(name: str, flags: int) -> mmap.mmap:
    descriptor = _open_backing_file(name, os.O_RDWR | flags)
    try:
        os.ftruncate(descriptor, mmap.PAGESIZE)
        return mmap.mmap(descriptor, mmap.PAGESIZE)
    finally:
        os.close(descriptor)


def _get_address(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


class SemLock(_NativeSemLock):  # type: ignore[misc]
    """The native lock, on a semaphore in a mapped file."""

    name: str | None = None

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        memory = _map_backing_file(name, os.O_CREAT | os.O_EXCL)
        _libc.sem_init(ctypes.c_void_p(_get_address(memory)), 1, value)
        if unlink:
            _unlink_backing_file(name)
        return cls._from_memory(memory, kind, maxvalue, None if unlink else name)

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Any:
        return cls._from_memory(_map_backing_file(name, 0), kind, maxvalue, name)

    @classmethod
    def _from_memory(cls, memory: mmap.mmap, kind: int, maxvalue: int, name: str | None) -> Any:
        lock = super()._rebuild(_get_address(memory), kind, maxvalue, None)
        lock.memory, lock.name = memory, name
        return lock


def _listen_on_fifos(module: Any) -> None:
    """A client makes a FIFO for each direction, and writes their name to the listener's."""

    def get_name(address: object) -> str:
        return os.path.basename(ascii(address))

    class Duplex(module.Connection):  # type: ignore[misc]
        def __init__(self, reader: int, writer: int) -> None:
            super().__init__(reader)
            self._writer = module.Connection(writer)
            self._send_bytes = self._writer._send_bytes

        def close(self) -> None:
            super().close()
            self._writer.close()

    class Listener:
        _last_accepted = None

        def __init__(self, address: object, *_: object) -> None:
            self._address = address
            os.mkfifo(_get_backing_path(get_name(address)))
            self._requests = _open_backing_file(get_name(address), os.O_RDWR)

        def accept(self) -> Duplex:
            token = os.read(self._requests, _TOKEN_SIZE).hex()
            return Duplex(
                _open_backing_file(token + "up", os.O_RDONLY), _open_backing_file(token + "down", os.O_WRONLY)
            )

        def close(self) -> None:
            os.close(self._requests)

    def connect_client(address: object) -> Duplex:
        token = os.urandom(_TOKEN_SIZE)
        up, down = token.hex() + "up", token.hex() + "down"
        with open(_open_backing_file(get_name(address), os.O_WRONLY | os.O_NONBLOCK), "wb") as listener:
            os.mkfifo(_get_backing_path(up))
            os.mkfifo(_get_backing_path(down))
            listener.write(token)
        writer = _open_backing_file(up, os.O_WRONLY)
        return Duplex(_open_backing_file(down, os.O_RDONLY), writer)

    module.SocketListener, module.SocketClient = Listener, connect_client


def _avoid_forkserver(module: Any) -> None:
    contexts = module._concrete_contexts
    contexts["forkserver"] = contexts["spawn"]
    module._default_context._default_context = contexts["fork"]


_ON_IMPORT: dict[str, Any] = {
    "multiprocessing.connection": _listen_on_fifos,
    "multiprocessing.context": _avoid_forkserver,
    "multiprocessing.heap": lambda module: setattr(module.Arena, "_dir_candidates", []),
    "threadpoolctl": lambda module: setattr(module, "_HAS_PROCFS", False),
}


class _PatchingFinder:
    """Adapts a module when it is first imported, so that a run pays only for what it uses."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name in _ON_IMPORT else None
        if spec:
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (execute(module), _ON_IMPORT[name](module))
        return spec


sys.meta_path.insert(0, _PatchingFinder)
_semaphores.SemLock, _semaphores.sem_unlink = SemLock, _unlink_backing_file
_shared_memory.shm_open, _shared_memory.shm_unlink = _open_backing_file, _unlink_backing_file
os.cpu_count = lambda: _CPU_COUNT
os.process_cpu_count = os.cpu_count
