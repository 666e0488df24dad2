"""One forecast error, and what each loss charges for it."""
