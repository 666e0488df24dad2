"""A rare class, and what it costs to miss it."""
