"""The database itself: connections, schema, locks and backups."""
