"""The ground that everything stands on. Nothing here knows a model, a host or a body."""
