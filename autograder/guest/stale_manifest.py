"""The file through which the host lists the data copies that it could not update."""

STALE_MANIFEST = ".numgrade-stale-copies.json"
"""A JSON object at the workspace's root, from each such path to the SHA-256 digest of its content."""
