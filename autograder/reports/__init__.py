"""Turns reports into pages, tables and exports."""
