"""The dashboard's parts. Pages in `pages/` arrange them."""
