"""What every lesson is made of: controls, plots and frames, and how they travel."""
