"""The article's experiment, which `tactful reproduce` runs."""
