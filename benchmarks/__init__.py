"""Every timed target. Run from the project's folder:  python -m benchmarks [PART]..."""
