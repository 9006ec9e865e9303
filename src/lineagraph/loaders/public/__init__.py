"""Public data: where it is, whose it is, and how it is downloaded."""
