"""The Qdrant index, which follows the SQL record and can always be rebuilt from it."""
