"""A loss is a belief about noise."""
