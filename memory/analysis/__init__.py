"""Questions about the memory itself: what a plan would cost, and what wants a person's eye."""
