"""Decides what to do with one request. It sees an endpoint and an outline, and never a body."""
