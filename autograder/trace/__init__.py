"""The evidence of a run, parsed from its record stream into bounded, validated data."""
