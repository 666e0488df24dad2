"""A loss that the student invents."""
