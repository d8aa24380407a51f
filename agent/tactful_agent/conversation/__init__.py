"""The conversation: its state, the queue of items, the guard's part in it, and the dialogue that a front end shows."""
