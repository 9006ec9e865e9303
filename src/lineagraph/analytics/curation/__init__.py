"""Which name each tracked cell should have."""
