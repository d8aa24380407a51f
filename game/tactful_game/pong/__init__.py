"""Pong itself, for the window, the trainer and the web page alike.

The page compiles all that it imports, and `dataclasses`, `typing` and `random` take it three seconds. So these modules
import only `math` when they run.
"""
