"""Seeded, simulated data whose truth is known."""
