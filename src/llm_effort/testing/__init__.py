"""Checks for your own rows and hosts, to run in your own tests. Needs `llm-effort[testing]`."""

from .checks import check_model, check_request
from .strategies import bodies, capabilities, endpoints, models, plain_body, settings, tiers

__all__ = [
    "bodies",
    "capabilities",
    "check_model",
    "check_request",
    "endpoints",
    "models",
    "plain_body",
    "settings",
    "tiers",
]
