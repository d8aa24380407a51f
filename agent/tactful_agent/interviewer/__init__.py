"""The interviewer: a conversation that follows a policy, and is kept in a store."""
