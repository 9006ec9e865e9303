"""Tables and records in other tools' formats."""
