"""The server and the page, for running a study from a link."""
