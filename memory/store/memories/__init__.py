"""Queries that read and write memories."""
