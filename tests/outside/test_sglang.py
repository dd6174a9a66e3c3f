"""SGLang's own request handlers, with real chat templates: `nox -s vllm` runs this too.

They run in this process on a stand-in for the engine, so they need no GPU.
"""

import asyncio
import sys
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from unittest.mock import MagicMock

import pytest
from templates import BODIES, EDITED, texts, write_model, wrongly_rendered
from transformers import AutoConfig, AutoProcessor, AutoTokenizer  # noqa: F401 (before the stubs)

pytestmark = pytest.mark.filterwarnings("ignore")
FOR_A_GPU = ("torchvision", "sgl_kernel", "flashinfer", "sglang.srt.managers.tokenizer_manager")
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


class Stubs(MetaPathFinder, Loader):
    def find_spec(self, name, *where):
        return ModuleSpec(name, self, is_package=True) if name.startswith(FOR_A_GPU) else None

    def create_module(self, spec):
        return MagicMock(__path__=[])

    def exec_module(self, module):
        pass


@pytest.fixture(scope="module")
def handlers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    write_model(folder)
    sys.meta_path.insert(0, Stubs())
    from sglang.srt.entrypoints.openai.serving_responses import OpenAIServingResponses
    from sglang.srt.parser.template_manager import TemplateManager
    from sglang.srt.runtime_context import get_context

    get_context().override_server_args().install()

    @cache
    def handler(name):
        """That of Responses, which is also that of Chat."""
        tokenizer = AutoTokenizer.from_pretrained(folder, chat_template=texts()[name])
        model = MagicMock(hf_config=AutoConfig.from_pretrained(folder), is_multimodal=False)
        model.get_default_sampling_params.return_value = {}
        engine = MagicMock(tokenizer=tokenizer, model_config=model, processor=None)
        templates = TemplateManager()
        templates.load_chat_template(engine, None, str(folder))
        named = (parser for start, parser in PARSERS.items() if name.startswith(start))
        parser = next(named, templates.suggested_reasoning_parser)
        engine.config_value = {"reasoning_parser": parser}.get
        return OpenAIServingResponses(engine, templates)

    return handler


def prompt(handler, api, body):
    from sglang.srt.entrypoints.anthropic.protocol import AnthropicMessagesRequest
    from sglang.srt.entrypoints.anthropic.serving import AnthropicServing
    from sglang.srt.entrypoints.openai.protocol import ChatCompletionRequest, ResponsesRequest

    tokenizer = handler.tokenizer_manager.tokenizer
    try:
        if api == "openai-responses":
            request = ResponsesRequest(**body, model="m")
            return tokenizer.decode(
                asyncio.run(handler._make_request(request, None, tokenizer))[2][0]
            )
        if api == "openai-chat":
            request = ChatCompletionRequest(**body, model="m")
        else:
            messages = AnthropicMessagesRequest(**body, model="m")
            request = AnthropicServing(handler)._convert_to_chat_completion_request(messages)
        handler._prepare_reasoning_effort(request)
        return tokenizer.decode(handler._process_messages(request, False).prompt_ids)
    except ValueError:  # It would answer with a 400.
        return None


@pytest.mark.parametrize("api", BODIES)
def test_each_template_renders_right_at_every_setting(handlers, api):
    def for_variables(name, variables):
        body = BODIES["openai-chat"] | {"chat_template_kwargs": variables}
        return prompt(handlers(name), "openai-chat", body)

    wrong = wrongly_rendered("sglang", api, lambda n, b: prompt(handlers(n), api, b), for_variables)
    assert wrong == EDITED | ({*OUT_OF_REACH, UNKNOWN} if api == "anthropic-messages" else set())
