"""Simulated players: how they play and reply, fitting them to people, and rehearsing rules on them."""
