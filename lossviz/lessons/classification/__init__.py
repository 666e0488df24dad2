"""Scores for probabilities, and how they train from a confident mistake."""
