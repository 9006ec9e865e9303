"""Files turned into records and findings. Knows no database."""
