"""Serves the prompts that SGLang's handlers render: `python sglang_server.py MODEL_FOLDER PORT`.

They run on a stand-in for the engine, so they need no GPU. This is a program of its own because
SGLang has no build for the library's Python.
"""

import asyncio
import sys
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from unittest.mock import MagicMock

import loopback
from transformers import AutoConfig, AutoProcessor, AutoTokenizer  # noqa: F401 (before the stubs)

FOLDER, PORT = sys.argv[1:]
FOR_A_GPU = ("torchvision", "sgl_kernel", "flashinfer", "sglang.srt.managers.tokenizer_manager")


class Stubs(MetaPathFinder, Loader):
    def find_spec(self, name, *where):
        return ModuleSpec(name, self, is_package=True) if name.startswith(FOR_A_GPU) else None

    def create_module(self, spec):
        return MagicMock(__path__=[])

    def exec_module(self, module):
        pass


@cache
def handler_for(template, parser):
    """That of Responses, which is also that of Chat."""
    from sglang.srt.entrypoints.openai.serving_responses import OpenAIServingResponses
    from sglang.srt.parser.template_manager import TemplateManager

    tokenizer = AutoTokenizer.from_pretrained(FOLDER, chat_template=template)
    model = MagicMock(hf_config=AutoConfig.from_pretrained(FOLDER), is_multimodal=False)
    model.get_default_sampling_params.return_value = {}
    engine = MagicMock(tokenizer=tokenizer, model_config=model, processor=None)
    templates = TemplateManager()
    templates.load_chat_template(engine, None, FOLDER)
    engine.config_value = {"reasoning_parser": parser or templates.suggested_reasoning_parser}.get
    return OpenAIServingResponses(engine, templates)


def prompt(template, parser, api, body):
    from sglang.srt.entrypoints.anthropic.protocol import AnthropicMessagesRequest
    from sglang.srt.entrypoints.anthropic.serving import AnthropicServing
    from sglang.srt.entrypoints.openai.protocol import ChatCompletionRequest, ResponsesRequest

    handler = handler_for(template, parser)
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


with loopback.guard():
    sys.meta_path.insert(0, Stubs())
    from sglang.srt.runtime_context import get_context

    get_context().override_server_args().install()
    server = loopback.Server(port=int(PORT))
    server.answer = lambda request: (200, prompt(**request.body) if request.content else "ready")
    server.serve_forever()
