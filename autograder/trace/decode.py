"""Decodes a record stream, and checks each record against the schema. Student code can forge the stream."""

from collections.abc import Collection, Iterator
from itertools import islice, product
from typing import Any, Union, get_args, get_origin, get_type_hints

import msgpack

from autograder.guest.records import RECORD_TAGS

MAX_RECORDS = 400_000
MAX_SEQUENCE_LENGTH = 5_000


def _list_signatures(record_type: type) -> Iterator[tuple[type, ...]]:
    """Yield each valid sequence of runtime types for a tag followed by the fields of `record_type`."""
    alternatives = (
        get_args(hint) if get_origin(hint) is Union else (get_origin(hint) or hint,)
        for hint in get_type_hints(record_type).values()
    )
    return product((str,), *alternatives)


_SIGNATURES = {record_type: frozenset(_list_signatures(record_type)) for record_type in RECORD_TAGS}


def decode_records(stream: bytes, record_types: Collection[type]) -> Iterator[tuple[int, Any]]:
    """Yield each valid record of `stream` that has one of `record_types`, after its sequence number from 1.

    A last record that a kill cut short is ignored.

    Raises:
        ValueError: The rest of `stream` is unreadable, or `stream` has more than `MAX_RECORDS` records.
    """
    schema = {
        RECORD_TAGS[record_type]: (record_type, _SIGNATURES[record_type]) for record_type in record_types
    }
    unpacker = msgpack.Unpacker(use_list=False, max_array_len=MAX_SEQUENCE_LENGTH, max_map_len=0)
    unpacker.feed(stream)
    try:
        for sequence_number, fields in enumerate(islice(unpacker, MAX_RECORDS), 1):
            if type(fields) is tuple and fields and (entry := schema.get(fields[0])):
                record_type, signatures = entry
                if tuple(map(type, fields)) in signatures:
                    yield sequence_number, tuple.__new__(record_type, fields[1:])
        if list(islice(unpacker, 1)):
            raise ValueError(f"the stream has more than {MAX_RECORDS} records")
    except (TypeError, msgpack.UnpackException) as error:
        raise ValueError(f"the stream is unreadable at byte {unpacker.tell()}") from error
