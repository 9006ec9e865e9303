"""Schema, transactions, runs and the two engines."""
