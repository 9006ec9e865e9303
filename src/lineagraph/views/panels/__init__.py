"""Panels, as the report and the explorer both draw them."""
