"""Analyses of the memory itself: plan previews, checks, "Why not?" and the review queue."""
