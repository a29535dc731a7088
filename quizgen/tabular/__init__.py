"""Reading and writing spreadsheets and CSV files."""
