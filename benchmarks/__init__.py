"""Measurements of retrieval and of the evidence gate, taken through the public engine."""
