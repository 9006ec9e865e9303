// Pathway barcodes.
