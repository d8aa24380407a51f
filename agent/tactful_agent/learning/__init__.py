"""Learning when to ask: rewards, the environment, Q-learning, training, evaluation and charts."""
