"""A provider's error: what it says, what that teaches, and what to send next."""
