"""The conversation as a player meets it, in any front end: the dialogue, its words, and when a press counts."""
