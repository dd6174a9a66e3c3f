"""The hook that PyInstaller finds through our entry point. `nox -s frozen` makes a real build."""

import runpy
from importlib.metadata import entry_points
from pathlib import Path


def test_the_hook_collects_every_table_into_its_own_folder():
    (folder,) = entry_points(group="pyinstaller40")["hook-dirs"].load()()
    datas = runpy.run_path(str(Path(folder, "hook-llm_effort.py")), run_name="llm_effort.hook")[
        "datas"
    ]
    collected = {Path(target, Path(source).name).as_posix() for source, target in datas}
    assert collected >= {"llm_effort/data/providers.toml", "llm_effort/data/models/openai.toml"}
