"""Writes memories out, to keep, to move or to open in a spreadsheet."""
