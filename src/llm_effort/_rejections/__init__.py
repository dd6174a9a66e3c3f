"""A provider's error: what it says, and what that teaches. Nothing here sees a request."""
