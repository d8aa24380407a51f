"""What a conversation leaves on disk: the record of its playthrough, and the memory of its player."""
