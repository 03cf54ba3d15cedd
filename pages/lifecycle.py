"""Watch what will be forgotten, and take it back."""
