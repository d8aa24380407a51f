"""When to ask: the conversation, states, rewards, Q-learning and the ethical embedding. No pygame, no Pong."""
