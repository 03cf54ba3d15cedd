"""Plans that wait for a person's decision: promotions, merges and updates."""
