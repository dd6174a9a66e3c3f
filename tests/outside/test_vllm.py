"""vLLM's render server on loopback, with real chat templates: `nox -s vllm`."""

import os

import pytest
from programs import free_port, running
from templates import BODIES, EDITED, texts, write_model, wrongly_rendered

PATHS = {
    "openai-chat": "/v1/chat/completions/render",
    "openai-responses": "/v1/responses/render",
    "anthropic-messages": "/v1/messages/render",
}


@pytest.fixture(scope="module")
def vllm(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("model"), free_port()
    write_model(folder)
    command = [os.environ["SERVERS_PYTHON"], "-m", "vllm.entrypoints.cli.main"]
    command += ["launch", "render", str(folder)]
    command += ["--host", "127.0.0.1", "--port", str(port), "--served-model-name", "m"]
    command += ["--trust-request-chat-template"]
    env = {"VLLM_TARGET_DEVICE": "cpu", "CUDA_VISIBLE_DEVICES": "", "VLLM_NO_USAGE_STATS": "1"}
    with running(command, port, "/health", folder / "log", HF_HUB_OFFLINE="1", **env) as client:

        def prompt(api, name, body):
            variables = {**body.get("chat_template_kwargs", {})}
            if api == "openai-chat":
                body = {**body, "chat_template": texts()[name]}
            else:
                variables["chat_template"] = texts()[name]
            answer = client.post(
                PATHS[api], json={**body, "model": "m", "chat_template_kwargs": variables}
            )
            return tuple(answer.json()["token_ids"]) if answer.is_success else None

        yield prompt


@pytest.mark.parametrize("api", PATHS)
def test_each_template_renders_right_at_every_setting(vllm, api):
    def for_variables(name, variables):
        return vllm(api, name, BODIES[api] | {"chat_template_kwargs": variables})

    assert wrongly_rendered("vllm", api, lambda *given: vllm(api, *given), for_variables) == EDITED
