"""One module a group of commands. Each registers itself when it is imported."""
