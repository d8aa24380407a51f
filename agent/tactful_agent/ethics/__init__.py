"""The article's ethical embedding: a two-objective model, its convex hull, and the ethical weight."""
