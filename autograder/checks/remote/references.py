"""Maps handles to proxies and callbacks, and copies changed arguments back, for one connection."""

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checks.remote import outcomes
from autograder.checks.remote.proxy import (
    CallableProxy,
    ClassProxy,
    Peer,
    Proxy,
    Reference,
    get_reference,
    is_proxy,
)
from autograder.guest import call_protocol, codec

MAX_PROXIES = 200_000
MAX_CLASS_NAMES_LENGTH = 10_000
"""For the names of a class and its bases together. Proxies and cached exception classes retain them."""
_PROXY_TYPES = {"object": Proxy, "function": CallableProxy, "class": ClassProxy}


class ReferenceTable:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self.proxies: dict[int, Proxy] = {}
        self.callbacks: list[Callable[..., Any]] = []
        self._callback_references: dict[int, tuple[Any, ...]] = {}

    def export_value(self, value: Any) -> tuple[Any, ...] | None:
        """The `codec.Exporter` for what the test sends."""
        if is_proxy(value):
            peer, handle, *_ = get_reference(value)
            if peer is not self._peer or self.proxies.get(handle) is not value:
                raise codec.NotSerializable("it holds an object of another test or program")
            return "object", handle
        if isinstance(value, ModuleType):
            return "module", value.__name__
        if not callable(value):
            return None
        if isinstance(value, type) and call_protocol.find_library_class(
            call_protocol.list_class_names(value)[0]
        ):
            return "class", value.__module__, value.__name__
        if id(value) not in self._callback_references:
            parameters = call_protocol.list_parameters(value)
            self._callback_references[id(value)] = "callback", len(self.callbacks), parameters
            self.callbacks.append(value)
        return self._callback_references[id(value)]

    def resolve_reference(self, name: str, operands: Sequence[Any], fields: tuple[Any, ...]) -> Any:
        """Return the object for the untrusted `fields`. A new proxy is called `name`."""
        match fields:
            case "operand", int() as index:
                return operands[index]
            case "callback", int() as handle:
                return self.callbacks[handle]
            case "exception_class", class_names if is_name_list(class_names):
                return outcomes.get_exception_class(class_names)
            case ("object" | "function" | "class") as kind, int() as handle, class_names if is_name_list(
                class_names
            ):
                cls = call_protocol.find_library_class(class_names[0]) if kind == "class" else None
                if cls and _is_safe_class(cls):
                    return cls
                if handle not in self.proxies:
                    if len(self.proxies) >= MAX_PROXIES:
                        raise ValueError(f"the process has sent over {MAX_PROXIES:,} objects")
                    self.proxies[handle] = _PROXY_TYPES[kind](
                        Reference(self._peer, handle, class_names, name)
                    )
                return self.proxies[handle]
        raise ValueError("it holds a malformed reference")


def is_name_list(names: Any) -> bool:
    is_text = type(names) is tuple and all(type(name) is str for name in names)
    return is_text and 0 < len(names) + sum(map(len, names)) <= MAX_CLASS_NAMES_LENGTH


def _is_safe_class(cls: type) -> bool:
    """Return whether the test may be handed `cls` itself. A test calls what it is given, in the grader."""
    return cls in (bool, int, float, complex, str, list, tuple, dict, set) or issubclass(cls, np.number)


def copy_into(target: Any, source: Any) -> None:
    """Make `target`, an argument of the test, equal to `source`, its changed copy from the student."""
    if type(target) is not type(source):
        raise ValueError(f"an argument of the type {type(target).__name__} came back as another type")
    match target:
        case np.ndarray():
            if target.shape != source.shape and target.size == source.size:
                target.resize(source.shape, refcheck=False)
            target[...] = source
        case list():
            target[:] = source
        case dict() | set():
            target.clear()
            target.update(source)
        case np.random.Generator():
            target.bit_generator.state = source.bit_generator.state
        case _:  # This is how pandas implements `inplace=True`.
            target._update_inplace(source)
