"""The Quality page, and the checks that other pages save and run."""
