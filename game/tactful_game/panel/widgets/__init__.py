"""What the court, the menus and the chat panel draw with."""
