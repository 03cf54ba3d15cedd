"""Plans that a person makes by hand."""
