"""The parts of the Lifecycle page."""
