"""The one number that each loss would use for a whole sample."""
