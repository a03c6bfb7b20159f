"""Data sets, measures and reports."""
