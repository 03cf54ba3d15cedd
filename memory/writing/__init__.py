"""How text becomes a memory, and the one place where plans are applied and undone."""
