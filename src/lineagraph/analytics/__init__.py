"""Arrays in, arrays out. Knows no database, file or terminal."""
