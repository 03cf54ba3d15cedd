"""Keeps a shard level with the store, and searches it."""

from memory.index.embedded import EmbeddedIndex as Index

__all__ = ["Index"]
