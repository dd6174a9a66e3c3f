"""A provider's error: what it says, what that teaches, and the request to send next."""
