"""The Retrieval page: why this memory, why not that one, and did a change help."""
