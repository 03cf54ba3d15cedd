"""Other tools' retrievers: logging their searches, explaining their misses, and OpenTelemetry."""
