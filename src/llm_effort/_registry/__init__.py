"""From a model id and a host to Capabilities. Nothing here sees a body, only its top-level keys."""
