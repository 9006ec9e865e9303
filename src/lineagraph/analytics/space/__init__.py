"""Geometry: alignment, contacts, pooled reporters and sections."""
