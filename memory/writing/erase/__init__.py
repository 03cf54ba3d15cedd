"""Erasing for good: from every table, the index and the files."""
