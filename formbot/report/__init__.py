"""Results as pages of plain data, written once for both kinds of workbook."""
