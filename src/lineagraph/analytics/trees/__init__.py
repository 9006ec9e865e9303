"""Cell-type trees from binary characters: matrices, quartets, likelihood and evaluation."""
