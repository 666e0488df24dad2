"""Pinball loss: unequal costs ask for a quantile."""
