"""The Retrieval page for a retriever that is not ours."""
