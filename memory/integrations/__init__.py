"""Memloupe in other frameworks, and other tools' retrievers watched from Memloupe."""
