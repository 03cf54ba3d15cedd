"""The SQL record: every memory, its history, and the logs."""
