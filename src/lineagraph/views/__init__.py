"""Tables and records turned into text, figures and export formats."""
