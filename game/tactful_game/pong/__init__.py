"""Pong's physics and the flow of a playthrough. They import only the standard library."""
