"""Memloupe: a memory for AI agents that you can watch, question and correct."""
