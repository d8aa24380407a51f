"""The items and scores of a set of playthroughs, each under a name of its own."""
