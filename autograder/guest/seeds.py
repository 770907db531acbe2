"""The seed that replaces a program's own in a hidden run."""

import hashlib


def hash_seed(salt: int | None, canonical_seed: object) -> int:
    """Return the 32-bit seed that replaces `canonical_seed` in the run that has `salt`."""
    if isinstance(canonical_seed, int) and canonical_seed.bit_length() > 128:
        canonical_seed = hex(canonical_seed)  # `repr` limits the number of decimal digits.
    digest = hashlib.sha256(repr((salt, canonical_seed)).encode()).digest()
    return int.from_bytes(digest[:4], "little")
