"""The view's widgets, drawn with pygame."""
