"""Lectures: the two that are built in, and a teacher's own file."""
