"""The review queue, and the similarity scan that feeds it."""
