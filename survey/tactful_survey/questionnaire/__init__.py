"""What may be asked, and of whom: instruments, scoring, the study file and participant IDs."""
