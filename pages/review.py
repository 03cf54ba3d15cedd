"""Decide on what the engine proposes."""
