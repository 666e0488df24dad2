"""Softmax cross-entropy: three logits, and what descent does to them."""
