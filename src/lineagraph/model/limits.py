"""The largest inputs accepted. Each lies well above real use, and input past it is refused at once."""

UNPACKED_BYTES = 512 * 2**20
TABLE_ROWS = 10_000_000
TABLE_FIELDS = 50_000_000
# A table that is held in columns, as one of expression is.
LONG_TABLE_BYTES, LONG_TABLE_ROWS, LONG_TABLE_FIELDS = 2 * 2**30, 30_000_000, 150_000_000
LINE_CHARACTERS = 20_000_000
LINEAGE_DEPTH = 40
CELLS_PER_EMBRYO = 100_000
CELLS_TO_NAME = 20_000  # linked ones in one embryo, which has 1,341 by the time that it hatches
FRAMES = 100_000
SPOTS_PER_EMBRYO = 5_000_000
XML_TAGS, XML_DEPTH = 5_000_000, 100
FINDINGS_OF_A_KIND = 20  # listed for a tracker's file; the rest are counted
NETWORK_NODES = 500_000  # networkx and its GraphML writer hold everything in memory
PARAMETER_DEPTH = 32  # of the lists and maps in a query's parameter
RESULT_BYTES = 2**30  # of a query's rows, as Python holds them
