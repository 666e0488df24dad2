"""Any of the losses, fitted to a visitor's own data."""
