"""Words, names and dates in English and Korean."""
