"""The widget for each type of item."""
