"""Jobs that build plans and change nothing."""
