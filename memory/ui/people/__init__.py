"""The People and things tab of the Memories page."""
