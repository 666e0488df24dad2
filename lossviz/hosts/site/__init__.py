"""The whole app as a folder of static files. Its Python runs in the browser."""
