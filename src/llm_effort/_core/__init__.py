"""From a setting and Capabilities to a Patch. Nothing here sees a model id."""
