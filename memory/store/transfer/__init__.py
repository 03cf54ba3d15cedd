"""Queries for an export, and for reading one back."""
