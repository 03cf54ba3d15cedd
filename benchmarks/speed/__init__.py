"""How speed changes with size: `python -m benchmarks.speed`."""
