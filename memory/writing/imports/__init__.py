"""Storing what an import has read."""
