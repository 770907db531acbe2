"""Finds pairs of submissions that are more alike than the rest of their class. Changes no score."""
