"""Cell names, records, limits and errors. Imports nothing else of lineagraph."""
