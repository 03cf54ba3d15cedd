"""Rules that read English and Korean without a model."""
