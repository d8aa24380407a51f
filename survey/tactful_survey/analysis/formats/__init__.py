"""Writing a table as CSV with an R script, or as an Excel, SPSS or JSON file."""
