"""Workspaces whose clock can be moved, and the demos that fill them."""
