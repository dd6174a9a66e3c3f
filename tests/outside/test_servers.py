"""Real llama.cpp and Ollama servers on loopback: `nox -s servers`.

Both load a tiny model with random weights. The tests read the prompt that each server renders
from a translated request, which shows whether the effort arrived.
"""

import hashlib

import gguf
import numpy
import pytest
from programs import SETTINGS, free_port, running
from support import USER, send

BODIES = {
    "openai-chat": ("/v1/chat/completions", {"messages": [USER], "max_tokens": 1}),
    "openai-responses": ("/v1/responses", {"input": "Hi", "max_output_tokens": 1}),
    "anthropic-messages": ("/v1/messages", {"messages": [USER], "max_tokens": 1}),
    "ollama": ("/api/chat", {"messages": [USER], "stream": False}),
}


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    path, width = tmp_path_factory.mktemp("model") / "tiny.gguf", 32
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(2048)
    writer.add_embedding_length(width)
    writer.add_block_count(1)
    writer.add_feed_forward_length(width)
    writer.add_head_count(1)
    writer.add_head_count_kv(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_scores([0.0] * len(tokens))
    writer.add_token_types([2, 3, 3] + [6] * 256)
    square = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    shapes = {f"blk.0.{name}": (width, width) for name in square}
    shapes |= dict.fromkeys(("blk.0.attn_norm", "blk.0.ffn_norm", "output_norm"), (width,))
    shapes |= dict.fromkeys(("token_embd", "output"), (len(tokens), width))
    chance = numpy.random.default_rng(0)
    for name, shape in shapes.items():
        weights = chance.normal(size=shape).astype("float32")
        if name == "output":  # The first token is then the likeliest, and it is valid text.
            weights[:] = 0
        writer.add_tensor(f"{name}.weight", weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


# ---- llama.cpp ----

TEMPLATE = (
    "on={{ enable_thinking }},level={{ reasoning_effort | default('') }},"
    "k3={{ thinking_effort | default('') }};{% for m in messages %}{{ m.content }}{% endfor %}"
)


@pytest.fixture(scope="module")
def llama(model_file):
    template, port = model_file.with_name("template.jinja"), free_port()
    template.write_text(TEMPLATE, encoding="utf-8")
    command = ["llama-server", "-m", model_file, "--chat-template-file", template]
    command += ["--host", "127.0.0.1", "--port", str(port), "--offline", "--no-ui", "--no-warmup"]
    command += ["--skip-chat-parsing", "-t", "1", "-np", "1", "-cram", "0", "--temp", "0"]
    log = model_file.with_name("llama.log")
    with running(command, port, "/health", log, LLAMA_SERVER_SLOTS_DEBUG="1") as client:
        yield client


def variables_at_llama(client, api, model, setting, provider="llama.cpp", **fields):
    path, body = BODIES[api]
    client.post(
        path, json=send(body | fields, model, setting, provider=provider, api=api)
    ).raise_for_status()
    prompt = client.get("/slots").json()[0]["prompt"]
    return dict(
        pair.split("=") for pair in prompt[prompt.index("on=") : prompt.index(";")].split(",")
    )


@pytest.mark.parametrize("api", [*BODIES][:3])
def test_llama_cpp_gets_the_switch_and_the_level(llama, api):
    seen = [variables_at_llama(llama, api, "Qwen3.8-27B", setting) for setting in SETTINGS]
    assert [each["on"].lower() for each in seen] == ["false"] + ["true"] * 5
    assert [each["level"] for each in seen] == ["", "low", "medium", "medium", "xhigh", "xhigh"]


def test_llama_cpp_gets_a_templates_own_variable(llama):
    seen = [variables_at_llama(llama, "openai-chat", "Kimi-K3", s)["k3"] for s in SETTINGS]
    assert seen == ["", "low", "low", "high", "high", "max"]


def test_at_an_unknown_url_the_callers_switch_still_works(llama):
    own = {"provider": str(llama.base_url), "chat_template_kwargs": {"enable_thinking": True}}
    assert (
        variables_at_llama(llama, "openai-chat", "Qwen3.5-4B", False, **own)["on"].lower()
        == "false"
    )


# ---- Ollama ----

LEVELS = (
    "on={{ .Think }},level={{ .ThinkLevel }};"
    "{{ range .Messages }}{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ end }}"
)
OLLAMA_MODELS = {
    "qwen3.5:4b": {"renderer": "qwen3.5", "parser": "qwen3.5"},
    "glm-5.3:9b": {"template": LEVELS},
    "qwen3-coder:30b": {"renderer": "qwen3-coder", "parser": "qwen3-coder"},
    "unheard-of:1b": {"template": "{{ .Prompt }}"},
}


@pytest.fixture(scope="module")
def ollama(model_file):
    port, home, weights = free_port(), model_file.parent, model_file.read_bytes()
    env = {"HOME": str(home), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    log = home / "ollama.log"
    with running(["ollama", "serve"], port, "/api/version", log, OLLAMA_DEBUG="2", **env) as client:
        digest = f"sha256:{hashlib.sha256(weights).hexdigest()}"
        client.post(f"/api/blobs/{digest}", content=weights).raise_for_status()
        for name, how in OLLAMA_MODELS.items():
            fields = {"model": name, "files": {"m.gguf": digest}, "stream": False, **how}
            client.post("/api/create", json=fields).raise_for_status()
        yield client, log


def prompt_at_ollama(ollama, api, model, setting):
    """Responses and Messages cannot return the prompt, so it is read from the server's log."""
    (client, log), (path, body) = ollama, BODIES[api]
    body = {**body, "model": model, "options": {"num_predict": 1}}
    start = log.stat().st_size
    client.post(
        path, json=send(body, model, setting, provider="ollama", api=api)
    ).raise_for_status()
    lines = log.read_bytes()[start:].decode(errors="replace").splitlines()
    return next(
        line
        for line in lines
        if 'msg="completion request"' in line and "prompt=" in line and "images=" not in line
    ).partition("prompt=")[2]


@pytest.mark.parametrize("api", BODIES)
def test_ollama_switches_a_model_on_and_off(ollama, api):
    prompts = [prompt_at_ollama(ollama, api, "qwen3.5:4b", setting) for setting in SETTINGS]
    assert ["</think>" in prompt for prompt in prompts] == [True] + [False] * 5


@pytest.mark.parametrize("api", BODIES)
def test_ollama_gets_the_level(ollama, api):
    prompts = [prompt_at_ollama(ollama, api, "glm-5.3:9b", setting) for setting in SETTINGS]
    levels = [prompt.partition("level=")[2].partition(";")[0] for prompt in prompts]
    assert levels == ["low", "low", "low", "high", "high", "max"]


@pytest.mark.parametrize("api", BODIES)
@pytest.mark.parametrize("model", ["qwen3-coder:30b", "unheard-of:1b"])
def test_ollama_takes_every_setting_for_a_model_that_cannot_think(ollama, api, model):
    assert all("Hi" in prompt_at_ollama(ollama, api, model, setting) for setting in SETTINGS)
