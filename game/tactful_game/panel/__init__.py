"""The chatbot, drawn with pygame-gui."""
