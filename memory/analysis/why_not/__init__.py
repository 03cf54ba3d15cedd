"""Why a recall did not give a memory: the first stage that lost it, and the smallest fix that works."""
