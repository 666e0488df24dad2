"""What each loss wants, beside what gradient descent reached."""
