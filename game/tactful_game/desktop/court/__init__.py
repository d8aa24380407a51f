"""What a level looks like."""
