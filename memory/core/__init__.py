"""Values and pure rules that every layer shares. Nothing here does I/O."""
