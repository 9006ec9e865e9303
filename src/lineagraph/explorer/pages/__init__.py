"""One module a kind of page, and the parts that they share."""
