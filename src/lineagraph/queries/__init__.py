"""Cypher files, and the typed functions that run them."""
