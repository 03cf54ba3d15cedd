"""Checks, their impact reports, and the judge of answers."""
