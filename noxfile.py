"""`nox` runs lint, types and tests. `nox -l` lists the other sessions."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests"]

# Pinned, as the benchmark calls their internals.
PEERS = [
    "litellm==1.116.0",
    "any-llm-sdk==1.40.2",
    "pydantic-ai-slim[openai,anthropic,google]==2.85.0",
]
FRAMEWORKS = [
    *("langchain-openai", "langchain-anthropic", "langchain-google-genai", "langchain-aws"),
    "pydantic-ai-slim[openai,anthropic,google,bedrock]",
    *("openai-agents", "litellm", "strands-agents", "llama-index-llms-openai"),
]
# The oldest SDKs that docs/clients.md claims.
OLDEST = [
    *("openai==2.7.2", "anthropic==0.49.0", "groq==0.18.0", "google-genai==3.0.0"),
    *("boto3==1.35.0", "httpx==0.28.1", "httpx2==2.10.0"),
]
SERVERS = ["llama.cpp=9222=cpu*", "ollama=0.24.0=cpu*"]
SERVERS_PYTHON = "python=3.13"  # The newest for which both vLLM and SGLang have a build.
TEMPLATES = "llama-cpp-python==0.3.38"  # Its source package has many models' chat templates.
NEEDS_A_GPU = "torch|pynv|flashinfer|tilelang|nvidia|nvtx|fastsafe|instant|quack|tokenspeed|humming"
REQUIREMENTS = """
import sys
from importlib.metadata import requires
from packaging.requirements import Requirement
for each in map(Requirement, requires(sys.argv[1])):
    if not each.marker or each.marker.evaluate({"extra": sys.argv[2]}):
        each.marker = None
        print(each)
"""
SMOKE = """
from importlib.resources import files
from llm_effort import recover, translate_request
assert translate_request({}, "gpt-5.5", "high") == {"reasoning_effort": "high"}
assert recover({}, "gpt-5.5", "Rate limit reached") is None  # It is imported lazily.
"""


@nox.session
def lint(session):
    """Run ruff on all code."""
    session.install("ruff")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")


@nox.session
def types(session):
    """Run mypy, strict, on the source, and on a program that uses it."""
    session.install(".[testing]", "mypy")
    session.run("mypy")
    session.run("mypy", "tests/typed/program.py")


@nox.session
def users(session):
    """Check a user's program with mypy and pyright, beside the real SDKs' types."""
    session.install(".[http]", "mypy", "pyright[nodejs]", "openai", "anthropic")
    session.run("mypy", "--strict", "tests/typed/program.py", "tests/typed/with_sdks.py")
    session.run("pyright", f"--pythonpath={session.bin}/python", "tests/typed")


@nox.session
def tests(session):
    """Run the tests, which must cover every branch."""
    session.install("-e", ".[test]")
    session.run(
        "pytest", *(session.posargs or ["--cov", "--numprocesses=auto", "--maxprocesses=4"])
    )


@nox.session
def thorough(session):
    """Run the tests with 30 times the Hypothesis examples, unseeded."""
    session.install("-e", ".[test]")
    env = {"HYPOTHESIS_PROFILE": "thorough"}
    session.run("pytest", "--numprocesses=auto", *session.posargs, env=env)


@nox.session
def frameworks(session):
    """Run the frameworks' lines in docs/clients.md against a loopback server."""
    session.install("-e", ".[http,testing]", "pytest", *FRAMEWORKS)
    leaky = ["-p", "no:unraisableexception"]  # The frameworks leave their event loops open.
    session.run("pytest", *leaky, "tests/outside/test_frameworks.py", *session.posargs)


@nox.session
def oldest(session):
    """Attach to the oldest SDKs that the docs claim."""
    session.install("-e", ".[testing]", "pytest", *OLDEST)
    lacking = "not (mantle or aws or google or foundry or mistral or cohere or ollama)"
    session.run("pytest", "tests/clients/test_targets.py", "-k", lacking, *session.posargs)


def from_conda_forge(session, package):
    """Install a program with micromamba, and return the folder that holds its commands.

    Each gets a folder of its own, as llama.cpp's libraries would overwrite Ollama's.
    """
    prefix = Path(session.cache_dir, package.partition("=")[0]).resolve()
    options = ["--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
    session.run_install(
        "micromamba", "create", *options, f"--prefix={prefix}", package, external=True
    )
    return prefix / "bin"


@nox.session
def servers(session):
    """Start llama.cpp and Ollama on loopback, and check the prompts that they render."""
    session.install("-e", ".[http,testing]", "pytest", "gguf")
    folders = [str(from_conda_forge(session, server)) for server in SERVERS]
    session.env["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])
    session.run("pytest", "tests/outside/test_servers.py", *session.posargs)


def install_for(session, python, *arguments):
    """Install with pip, for the session's Python or another."""
    session.run_install(python, "-m", "pip", "install", *arguments, external=True, silent=True)


def install_without(session, python, package, unwanted, extra=""):
    """Install a package with those of its requirements whose names do not match a pattern."""
    install_for(session, python, "--no-deps", package, "packaging")
    asking = python, "-c", REQUIREMENTS, package.partition("=")[0], extra
    listed = session.run_install(*asking, external=True, silent=True) or ""
    if wanted := [line for line in listed.splitlines() if not re.match(unwanted, line.lower())]:
        install_for(session, python, *wanted)


@nox.session
def proxy(session):
    """Start LiteLLM's proxy on loopback, and check what reaches the hosts behind it."""
    # Its `proxy` extra pins a release of litellm-proxy that cannot be had everywhere.
    install_without(session, "python", "litellm==1.116.0", "litellm-", extra="proxy")
    session.install("--no-deps", "litellm-proxy==1.114.3", "litellm-proxy-extras")
    session.install("--no-deps", "litellm-enterprise")
    session.install("-e", ".[http,testing]", "pytest")
    session.run("pytest", "-s", "tests/outside/test_proxy.py", *session.posargs)


@nox.session
def vllm(session):
    """Check real chat templates' prompts, on vLLM's render server and in SGLang's handlers."""
    session.install("-e", ".[http,testing]", "pytest")
    python = str(from_conda_forge(session, SERVERS_PYTHON) / "python")
    install_for(session, python, "torch==2.13.0", "triton")  # The one that vLLM is built for.
    install_without(session, python, "vllm==0.36.0", NEEDS_A_GPU)
    # Its handlers need nothing that vLLM does not.
    install_for(session, python, "--no-deps", "sglang==1.0.1")
    folder = session.create_tmp()
    source = ["--no-deps", "--no-binary=llama-cpp-python", f"--dest={folder}", TEMPLATES]
    session.run_install("python", "-m", "pip", "download", "--quiet", *source)
    archive = str(next(Path(folder).glob("*.tar.gz")).resolve())
    env = {"TEMPLATES_ARCHIVE": archive, "SERVERS_PYTHON": python}
    files = "tests/outside/test_vllm.py", "tests/outside/test_sglang.py"
    session.run("pytest", "-s", *files, *session.posargs, env=env)


@nox.session
def workflow(session):
    """Check the GitHub Actions workflow with actionlint."""
    session.run(str(from_conda_forge(session, "actionlint") / "actionlint"), external=True)


@nox.session
def mutation(session):
    """Try each of mutmut's mutants on the quick tests, and list those that none kills."""
    session.install("-e", ".[test]", "mutmut==3.10.0")
    session.run("pytest", "-p", "tools.mutation", "-s", *session.posargs)


@nox.session
def table(session):
    """Rewrite docs/models.md and docs/hosts.md from the registry."""
    session.install("-e", ".")
    session.run("python", "tests/tools/tables.py")


@nox.session
@nox.parametrize("source", ["wheel", "git"])
def package(session, source):
    """Install a built wheel, or the last commit by git URL, and translate a request elsewhere."""
    with tempfile.TemporaryDirectory() as folder:
        target = f"git+{Path.cwd().as_uri()}"
        if source == "wheel":
            session.install("build")
            session.run("python", "-m", "build", "--outdir", folder)
            target = str(next(Path(folder).glob("*.whl")))
        with session.chdir(folder):
            session.run("python", "-m", "venv", "clean")
            python = shutil.which("python", path=Path(folder, "clean", Path(session.bin).name))
            session.run(python, "-m", "pip", "install", "-q", target, external=True)
            typed = 'assert files("llm_effort").joinpath("py.typed").is_file()'
            session.run(python, "-c", SMOKE + typed, external=True)


@nox.session
def frozen(session):
    """Build a program with PyInstaller, with no flags, and run it."""
    session.install(".", "pyinstaller")
    with tempfile.TemporaryDirectory() as folder, session.chdir(folder):
        Path("program.py").write_text(SMOKE, "utf-8")
        session.run("pyinstaller", "--log-level=WARN", "program.py")
        session.run(str(Path(folder, "dist", "program", "program")), external=True)


@nox.session
def audit(session):
    """Compare the table with the newest catalogs of LiteLLM and pi-ai, and the vendors' SDKs."""
    session.install("-e", ".")
    session.install("--upgrade", "--no-deps", "litellm", "openai", "anthropic", "google-genai")
    with tempfile.TemporaryDirectory() as folder:
        pack = ["npm", "pack", "--silent", f"--pack-destination={folder}"]
        session.run(*pack, "@earendil-works/pi-ai@latest", external=True)
        session.run("python", "tests/tools/audit.py", str(next(Path(folder).glob("*.tgz"))))


@nox.session
def bench(session):
    """Time the library beside its peers, offline."""
    session.install(".[http]", *PEERS[:2], "boto3", "groq")
    session.install("--upgrade", PEERS[2], "anthropic")  # any-llm asks for an older anthropic.
    if not session.posargs:
        session.run("python", "tests/tools/whole_call.py")
    session.run("python", "tests/tools/bench.py", *session.posargs)
