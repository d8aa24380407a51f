"""The window: its scenes, the court, sound, input and the demo."""
