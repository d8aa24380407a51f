"""When to ask: what a policy sees, the fixed schedules, and the learned table."""
