"""Tells PyInstaller where our hook is. It finds this through an entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    """The folders that hold this package's hooks."""
    return [str(Path(__file__).parent)]
