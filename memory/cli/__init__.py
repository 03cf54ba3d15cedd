"""The memloupe command."""
