"""Decodes text files, and parses tables as people and programs save them."""
