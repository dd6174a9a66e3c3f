"""SGLang's own request handlers, with real chat templates: `nox -s vllm` runs this too."""

import os
from pathlib import Path

import pytest
from programs import free_port, running
from templates import BODIES, EDITED, texts, write_model, wrongly_rendered

HERE = Path(__file__).parent
# The reasoning parser is the one that SGLang suggests, unless that needs the model's own tokenizer.
PARSERS = {
    "deepseek-ai-DeepSeek-V3": "deepseek-v3",
    "deepseek-ai-DeepSeek-V4": "deepseek-v4",
    "thinkingmachines": "inkling",
    "tencent": "hunyuan",
    "Apertus": "apertus2509",
    "Kimi-K3": "kimi_k3",
    "muse": "muse",
    "Cohere2MoE": "cohere_command4",
}
# On Messages, no request sets the variables that these templates read.
OUT_OF_REACH = {
    *("Apertus-8B-Instruct", "Bielik-11B-v3.0-Instruct", "ByteDance-Seed-OSS", "Cohere2MoE"),
    *("CohereForAI-c4ai-command-r7b-12-2024-tool_use", "Kimi-K3", "MiniMax-M3", "Reka-Edge"),
    *("ibm-granite-granite-3.3-2B-Instruct", "muse-glimmer", "openbmb-MiniCPM5-1B"),
}
UNKNOWN = "llama-cpp-rwkv-world"  # Its id gets no `adaptive`, which a server may refuse.


@pytest.fixture(scope="module")
def sglang(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("model"), free_port()
    write_model(folder)
    command = [os.environ["SERVERS_PYTHON"], str(HERE / "sglang_server.py"), str(folder), str(port)]
    env = {"HF_HUB_OFFLINE": "1", "PYTHONPATH": str(HERE.parent)}
    with running(command, port, "/", folder / "log", **env) as client:

        def prompt(api, name, body):
            parser = next((p for start, p in PARSERS.items() if name.startswith(start)), None)
            question = {"template": texts()[name], "parser": parser, "api": api, "body": body}
            return client.post("/", json=question).json()

        yield prompt


@pytest.mark.parametrize("api", BODIES)
def test_each_template_renders_right_at_every_setting(sglang, api):
    def for_variables(name, variables):
        body = BODIES["openai-chat"] | {"chat_template_kwargs": variables}
        return sglang("openai-chat", name, body)

    wrong = wrongly_rendered("sglang", api, lambda *given: sglang(api, *given), for_variables)
    assert wrong == EDITED | ({*OUT_OF_REACH, UNKNOWN} if api == "anthropic-messages" else set())
