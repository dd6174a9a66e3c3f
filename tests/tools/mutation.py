"""A pytest plugin for mutation testing: `nox -s mutation`.

mutmut makes the mutants. Its own runner does not suit this library, as it passes over decorated
functions, and warm caches would hide the rest. Here each mutant gets a forked process with empty
caches, and meets the tests that reach its lines. One that only runs at import survives.
"""

import difflib
import gc
import importlib
import os
import pkgutil
import random
import re
import resource
import signal
import time
from collections import defaultdict
from functools import _lru_cache_wrapper
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import coverage
import libcst
import pytest
from _pytest.runner import runtestprotocol
from _pytest.warnings import catch_warnings_for_item
from mutmut.mutation.file_mutation import create_mutations, deep_replace

import llm_effort
from llm_effort._base.cache import Cache

SOURCE = Path(llm_effort.__file__).parent
# These would take hours over every mutant, or run the library in another process.
SLOW = re.compile(
    r"test_docs|share_of_the|memory|no_sdk|::\w*threads|forked|wire_bodies|::runTest|row_passes"
)
GOAL = 0.9


class Mutant(NamedTuple):
    file: Path
    line: int  # That of the function's `def`.
    lines: range  # A test must run one of these to meet the change.
    before: str
    after: str

    def __str__(self):
        diff = difflib.ndiff(self.before.splitlines(), self.after.splitlines())
        changed = (" ".join(line.split()) for line in diff if line[0] in "+-")
        return "\n    ".join([f"{self.file.relative_to(SOURCE)}:{self.lines[0]}", *changed])


def mutants_in(file, is_drawn):
    """Decorators are blanked, as mutmut would pass over their functions."""
    source = re.sub(r"(?m)^ *@(?!hypothesis).*$", "", file.read_text("utf-8"))
    module, mutations, *_ = create_mutations(str(file), source)
    spans = libcst.MetadataWrapper(module, unsafe_skip_copy=True).resolve(
        libcst.metadata.PositionProvider
    )
    for mutation in mutations:
        function = mutation.contained_by_top_level_function
        if isinstance(function, libcst.FunctionDef) and is_drawn():
            whole, span = spans[function], spans[mutation.original_node]
            span = whole if span.start.line < spans[function.body].start.line else span
            mutated = deep_replace(function, mutation.original_node, mutation.mutated_node)
            code = (module.code_for_node(node) for node in (function, mutated))
            yield Mutant(file, whole.start.line, range(span.start.line, span.end.line + 1), *code)


class Live:
    """The library's functions and caches in this process."""

    def __init__(self):
        for module in pkgutil.walk_packages([str(SOURCE)], "llm_effort."):
            importlib.import_module(module.name)  # Some are otherwise imported only when needed.
        self.functions, self.caches = defaultdict(list), []
        for thing in gc.get_objects():
            if type(thing) is FunctionType and thing.__code__.co_filename.startswith(str(SOURCE)):
                self.functions[thing.__code__].append(thing)
            elif type(thing) is Cache:
                self.caches += [thing._values.clear, thing._slots.clear]
            elif type(thing) is _lru_cache_wrapper and thing.__module__.startswith("llm_effort"):
                self.caches.append(thing.cache_clear)

    def empty_caches(self):
        for clear in self.caches:
            clear()

    def install(self, mutant):
        """Give the mutant's code to its function, and to the closures that it has made."""
        name = re.search(r"def (\w+)", mutant.after)[1]
        codes = [
            c for c in self.functions if (c.co_filename, c.co_name) == (str(mutant.file), name)
        ]
        old = min(codes, key=lambda code: abs(code.co_firstlineno - mutant.line))
        function = self.functions[old][0]
        made = dict(function.__globals__)
        exec(_in_class(mutant), made)
        new = vars(made["Holder"])[name]
        function.__defaults__, function.__kwdefaults__ = new.__defaults__, new.__kwdefaults__
        self._swap(old, new.__code__)

    def _swap(self, old, new):
        for function in self.functions[old] if old.co_freevars == new.co_freevars else ():
            function.__code__ = new
        inner = ([c for c in code.co_consts if type(c) is CodeType] for code in (old, new))
        for pair in zip(*inner, strict=False):
            if pair[0].co_name == pair[1].co_name:
                self._swap(*pair)


def _in_class(mutant):
    """A method may use `super()`, which needs a class around it."""
    return "class Holder:\n" + "".join(f"    {line}\n" for line in mutant.after.splitlines())


def passes(test):
    with catch_warnings_for_item(test.config, test.ihook, "runtest", test):
        return not any(report.failed for report in runtestprotocol(test, log=False))


def tests_by_line(tests, live):
    """For each line of the source, the tests that run it from cold. Also times each test."""
    measure = coverage.Coverage(data_file=None, source=[str(SOURCE)], config_file=False)
    measure.set_option("run:core", "ctrace")  # The default core cannot tell one test from the next.
    with measure.collect():
        for number, test in enumerate(tests):
            live.empty_caches()
            measure.switch_context(str(number))
            start = time.perf_counter()
            assert passes(test), test.nodeid
            test.seconds = time.perf_counter() - start
    data = measure.get_data()
    return {
        (Path(file), line): {tests[int(number)] for number in numbers if number}
        for file in data.measured_files()
        for line, numbers in data.contexts_by_lineno(file).items()
    }


def killer_of(mutant, tests, live):
    """The first test that the mutant fails, crashes or hangs, or None."""
    read, write = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
            live.install(mutant)
            live.empty_caches()
            for test in tests:
                os.write(write, f"{test.nodeid!r}\n".encode())
                signal.alarm(5 + int(5 * test.seconds))
                if not passes(test):
                    break
            else:
                os.write(write, b"None\n")
        finally:
            os._exit(0)
    os.close(write)
    with open(read, encoding="utf-8") as pipe:
        last = (pipe.read().splitlines() or ["None"])[-1]
    os.waitpid(child, 0)
    return None if last == "None" else last


def pytest_addoption(parser):
    parser.addoption("--mutate", nargs="+", default=["**/*.py"], help="globs for the modules")
    parser.addoption("--share", type=float, default=1, help="try a random share of the mutants")
    parser.addoption("--share-seed", type=int, default=0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """Drawing a traceback would take longer than the test."""
    if call.excinfo:
        call.excinfo.getrepr = lambda *args, **kwargs: ""
    return (yield)


def pytest_runtestloop(session):
    tests = [
        t
        for t in session.items
        if not (SLOW.search(t.nodeid) or t.get_closest_marker("hypothesis"))
    ]
    live = Live()
    reaching = tests_by_line(tests, live)
    gc.freeze()
    chance = random.Random(session.config.option.share_seed)
    # The test that killed a mutant in the last run is tried first.
    earlier, killers, survivors, total = session.config.cache.get("mutation/killers", {}), {}, 0, 0
    for file in sorted(file for glob in session.config.option.mutate for file in SOURCE.glob(glob)):
        recent = {}
        for mutant in mutants_in(file, lambda: chance.random() < session.config.option.share):
            total += 1
            key = re.sub(r":\d+", "", str(mutant), count=1)
            lines = [line for line in mutant.lines if (file, line) in reaching] or range(
                mutant.line, mutant.lines[0]
            )
            candidates = {test for line in lines for test in reaching.get((file, line), ())}
            order = sorted(
                candidates,
                key=lambda t: (
                    repr(t.nodeid) != earlier.get(key),
                    -recent.get(repr(t.nodeid), 0),
                    t.seconds,
                ),
            )
            if killer := killer_of(mutant, order, live):
                killers[key], recent[killer] = killer, total
            else:
                survivors += 1
                print(mutant, flush=True)
        print(f"{file.name} is done: {survivors:,} of {total:,} have survived so far", flush=True)
        session.config.cache.set(
            "mutation/killers", session.config.cache.get("mutation/killers", {}) | killers
        )
    print(f"killed {total - survivors:,} of {total:,} mutants ({1 - survivors / total:.1%})")
    session.testsfailed = int(survivors > (1 - GOAL) * total)
    return True
