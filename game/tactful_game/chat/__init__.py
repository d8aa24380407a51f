"""The chat panel: what the chatbot says, and how it looks."""
