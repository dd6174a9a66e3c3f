"""A model's response: whether it reasoned, what it thought, and whether it answered."""
