"""Lineage files turned into embryo records."""
