"""Reads files into drafts for the writer."""
