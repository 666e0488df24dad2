"""A class: a teacher leads a lecture, and her students answer it on their phones."""
