"""Has PyInstaller collect the tables, which no import statement leads it to."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent

datas = [
    (str(table), str(table.parent.relative_to(_PACKAGE.parent)))
    for table in _PACKAGE.glob("data/**/*.toml")
]
