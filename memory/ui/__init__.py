"""The dashboard's parts, which the page scripts arrange."""
