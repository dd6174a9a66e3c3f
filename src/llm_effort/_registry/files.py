"""Reads a row file. The built-in model tables are row files too."""

import os
import tomllib
from collections.abc import Mapping
from typing import Any

from .._base.schema import lower_keys
from .._errors import ArgumentError, brief, naming, wrong_type
from .hosts import Hosts
from .rows import Row, RowParser

MAX_FILE = 8 * 2**20


def read_file(path: str | os.PathLike[str], hosts: Hosts) -> tuple[Hosts, list[Row]]:
    """The hosts with the file's own added, and its rows. An error names the file."""
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("the row file", "a path", path)
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE + 1)
        if len(data) > MAX_FILE:
            raise ArgumentError(f"the file is over the limit of {MAX_FILE // 2**20} MiB")
        return parse_document(tomllib.loads(data.decode("utf-8-sig")), hosts)
    except UnicodeDecodeError:
        raise ArgumentError(f"{path}: the file is not UTF-8; save it as UTF-8") from None
    except (OSError, ValueError, RecursionError) as error:
        raise ArgumentError(f"{path}: {error}") from error


def parse_document(document: Mapping[str, Any], hosts: Hosts) -> tuple[Hosts, list[Row]]:
    """Check a parsed file. Its hosts come first, so that its families and rows can name them."""
    sections = lower_keys(document)
    providers, families = (_named_tables(sections, key) for key in ("providers", "families"))
    tables = sections.pop("models", [])
    if sections:
        raise ArgumentError(
            f"unknown key {brief(min(sections))}; rows go under [[models]], and hosts under"
            " [providers.name]"
        )
    if not isinstance(tables, list):
        raise ArgumentError("each row must start with [[models]], in double brackets")

    for name, table in providers.items():
        hosts = hosts.plus(name, table)
    parser = RowParser(hosts.names)
    for name, table in families.items():
        parser.add_family(name, table)
    return hosts, [parser.row(table, f"row {number}") for number, table in enumerate(tables, 1)]


def _named_tables(sections: dict[str, Any], key: str) -> dict[str, Mapping[str, Any]]:
    """Take out a section in which each entry is a table under its own name."""
    with naming(f"each of {key} must start with [{key}.name], in single brackets"):
        return {
            name: lower_keys(table) for name, table in lower_keys(sections.pop(key, {})).items()
        }
