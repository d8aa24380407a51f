"""All that is on show, as one frozen value that every front end draws."""
