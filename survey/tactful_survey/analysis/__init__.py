"""What comes of the answers: tables, exports, statistics and the report."""
