"""Summary cards: choosing their quotes, and the plans that make them."""
