"""How the window lays out and draws the screens of `pong`: a card, the card for typing an ID, and the match."""
