"""The grader's validation of forged generator states and references."""

import numpy as np
import pytest

from autograder.checks.remote import references
from autograder.guest import call_protocol, codec

KEY = np.arange(1, 625, dtype=np.uint32)


@pytest.mark.parametrize(
    "numpy_state",
    [
        ("MT19937", 0 * KEY, 624, 0, 0.0),
        ("MT19937", KEY.astype(np.uint64) << 32, 624, 0, 0.0),
        {1: KEY, 2: 0, "bit_generator": "MT19937", "state": {"key": KEY, "pos": 625}},
    ],
)
def test_forged_random_state_is_rejected(numpy_state):
    original = call_protocol.encode_random_state()
    try:
        with pytest.raises(ValueError):
            call_protocol.restore_random_state(
                codec.encode_value((numpy_state, *codec.decode_value(original)[1:]))
            )
    finally:
        call_protocol.restore_random_state(original)


def test_references_retain_bounded_memory(monkeypatch):
    monkeypatch.setattr(references, "MAX_PROXIES", 1)
    table = references.ReferenceTable(None)
    table.resolve_reference("f", (), ("object", 0, ("work:A",)))
    with pytest.raises(ValueError, match="over 1 objects"):
        table.resolve_reference("f", (), ("object", 1, ("work:A",)))
    with pytest.raises(ValueError, match="malformed"):
        table.resolve_reference("f", (), ("exception_class", ("A" * references.MAX_CLASS_NAMES_LENGTH,)))
