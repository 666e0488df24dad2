"""The mean loss of every line, as a map on which descent walks."""
