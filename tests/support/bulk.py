"""Sends small writes down the path that is meant for large ones."""

from lineagraph.graphdb.engines import java_bulk


def always_in_bulk(set_attribute):
    set_attribute(java_bulk, "FEWEST_ELEMENTS", 1)
    set_attribute(java_bulk, "_ELEMENTS_IN_A_TRANSACTION", 0)
