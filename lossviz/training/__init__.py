"""Gradient descent: what an optimiser reaches, as opposed to what the loss wants."""
