"""A rubric file to a typed, validated Assignment."""
