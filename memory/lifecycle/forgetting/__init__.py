"""Plans that end a memory's life, or put that off."""
