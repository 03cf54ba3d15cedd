"""The chat turn: from a user's message to a cited answer."""
