"""Pong, its window, the chatbot overlay and the `tactful` command."""
