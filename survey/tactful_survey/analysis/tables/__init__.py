"""The wide and the long table: their columns, their rows and their codebook."""
