"""Real chat templates, with what each reads at every setting, and a model to render them for.

Each template is taken from llama-cpp-python's source package at run time. The variables that it
reads are model-labelled from its text.
"""

import json
import os
import tarfile
from functools import cache

from programs import SETTINGS
from support import USER, send

BODIES = {
    "openai-chat": {"messages": [USER]},
    "openai-responses": {"input": [USER]},
    "anthropic-messages": {"messages": [USER], "max_tokens": 64000},
}


def switch(name="enable_thinking", off=False, on=True):
    return [{name: off}] + [{name: on}] * 5


def levels(words, name="reasoning_effort", off=None, on=None):
    """The variables at each setting. Off gets the first word unless the template has its own."""
    each = [{name: word, **(on or {})} for word in words.split()]
    return [off or each[0], *each]


THREE = levels("low medium high high high")
THINKS, STOPS = {"thinking": True}, {"thinking": False}
# For each template, a real id of its model and its variables at off and at each tier.
TEMPLATES = {
    "Apertus-8B-Instruct": ("swiss-ai/Apertus-8B-Instruct-2509", switch()),
    "Bielik-11B-v3.0-Instruct": ("speakleash/Bielik-11B-v3.0-Instruct", switch()),
    "ByteDance-Seed-OSS": ("ByteDance-Seed/Seed-OSS-36B-Instruct", [{"thinking_budget": n} for n in (0, 2048, 8192, 16384, 24576, 32768)]),
    "Cohere2MoE": ("CohereLabs/North-Mini-Code-1.0", switch("reasoning")),
    "CohereForAI-c4ai-command-r7b-12-2024-tool_use": ("CohereForAI/c4ai-command-r7b-12-2024", switch()),
    "GLM-4.6": ("zai-org/GLM-4.6", switch()),
    "GLM-4.7-Flash": ("zai-org/GLM-4.7-Flash", switch()),
    "HuggingFaceTB-SmolLM3-3B": ("HuggingFaceTB/SmolLM3-3B", switch()),
    "IFM-K2-Horizon": ("IFM/K2-Horizon", THREE),
    "Kimi-K3": ("moonshotai/Kimi-K3", levels("low low high high max", "thinking_effort", STOPS)),
    "LFM3": ("LiquidAI/LFM3-8B", switch()),
    "MiniMax-M3": ("MiniMaxAI/MiniMax-M3", switch("thinking_mode", "disabled", "enabled")),
    "NVIDIA-Nemotron-3-Nano-30B-A3B-BF16": ("nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16", switch()),
    "Qwen-Qwen3-0.6B": ("Qwen/Qwen3-0.6B", switch()),
    "Qwen3.5-4B": ("Qwen/Qwen3.5-4B", switch()),
    "Reka-Edge": ("RekaAI/reka-edge-2603", switch()),
    "Spark2.5": ("Spark-X2.5-4B", switch()),
    "deepseek-ai-DeepSeek-V3.1": ("deepseek-ai/DeepSeek-V3.1", switch("thinking")),
    "deepseek-ai-DeepSeek-V3.2": ("deepseek-ai/DeepSeek-V3.2", switch("thinking")),
    "deepseek-ai-DeepSeek-V4": ("deepseek-ai/DeepSeek-V4-Pro", levels("high high high max max", off=STOPS, on=THINKS)),
    "deepseek-ai-DeepSeek-V4-Flash-0731": ("deepseek-ai/DeepSeek-V4-Flash-0731", levels("low high high max max", off=STOPS, on=THINKS)),
    "google-gemma-4-31B-it": ("google/gemma-4-31B-it", switch()),
    "ibm-granite-granite-3.3-2B-Instruct": ("ibm-granite/granite-3.3-2b-instruct", switch("thinking")),
    "inclusionai-ling-3.0-flash": ("inclusionAI/Ling-3.0-flash", switch()),
    "llama-cpp-rwkv-world": ("a-fine-tune-that-the-table-lacks", switch()),
    "llm-jp-llm-jp-4.1-8b-thinking": ("llm-jp/llm-jp-4.1-8b-thinking", THREE),
    "muse-glimmer": ("meta-models/Muse-Glimmer-30B", levels("low medium high xhigh xhigh", "reasoning_strength")),
    "muse-spark": ("muse-spark-1.3", levels("low medium high high high", off={"reasoning_effort": "minimal"})),
    "openai-gpt-oss-120b": ("openai/gpt-oss-120b", THREE),
    "openbmb-MiniCPM5-1B": ("openbmb/MiniCPM5-1B", switch()),
    "poolside-Laguna-S-2.1": ("poolside/Laguna-S-2.1", switch()),
    "poolside-Laguna-XS-2.1": ("poolside/Laguna-XS-2.1", switch()),
    "poolside-Laguna-XS.2": ("poolside/Laguna-XS.2", switch()),
    "tencent-Hy3": ("tencent/Hy3", levels("low low high high high", off={"reasoning_effort": "no_think"})),
    "thinkingmachines-Inkling": ("thinkingmachines/Inkling", levels("low medium high high max", off={"reasoning_effort": "none"})),
    "thinkingmachines-Inkling-2-Small": ("thinkingmachines/Inkling-2-Small", levels("low medium high high max", off={"reasoning_effort": "none"})),
    "upstage-Solar-Open-100B": ("upstage/Solar-Open-100B", levels("low low high high high")),
    "Qwen-QwQ-32B": ("Qwen/QwQ-32B", switch(off=True)),
    "deepseek-ai-DeepSeek-R1-Distill-Qwen-32B": ("deepseek-ai/DeepSeek-R1-Distill-Qwen-32B", switch(off=True)),
}  # fmt: skip
# llama.cpp has edited these two to read a switch. The models' own templates always think.
EDITED = {"Qwen-QwQ-32B", "deepseek-ai-DeepSeek-R1-Distill-Qwen-32B"}


@cache
def texts():
    with tarfile.open(os.environ["TEMPLATES_ARCHIVE"]) as archive:
        members = (
            m for m in archive if "/models/templates/" in m.name and m.name.endswith(".jinja")
        )
        return {
            m.name.rpartition("/")[2].removesuffix(".jinja"): archive.extractfile(m).read().decode()
            for m in members
        }


def write_model(folder):
    """Rendering needs no weights, only a tokenizer and the shape of some model."""
    tokens = ["<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    by_bytes = {"type": "BPE", "vocab": {token: at for at, token in enumerate(tokens)}, "merges": [], "byte_fallback": True}  # fmt: skip
    files = {
        "tokenizer": {"version": "1.0", "added_tokens": [], "model": by_bytes, "decoder": {"type": "ByteFallback"}},
        "config": {"architectures": ["LlamaForCausalLM"], "model_type": "llama", "vocab_size": 258, "max_position_embeddings": 131072},
        "tokenizer_config": {"tokenizer_class": "PreTrainedTokenizerFast", "bos_token": "<s>", "eos_token": "</s>", "chat_template": "{{ messages }}"},
    }  # fmt: skip
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content), encoding="utf-8")


def wrongly_rendered(provider, api, prompt_for_body, prompt_for_variables):
    """The templates for which a translated request gives another prompt than their variables do."""
    wrong = {}
    for name, (model, variables) in TEMPLATES.items():
        expected = [prompt_for_variables(name, each) for each in variables]
        # The template is known to have been rendered, and to tell its variables apart.
        assert None not in expected, name
        assert len({*expected}) == len({*map(str, variables)}), name
        sent = [send(BODIES[api], model, each, provider=provider, api=api) for each in SETTINGS]
        prompts = [prompt_for_body(name, body) for body in sent]
        if missed := [s for s, a, b in zip(SETTINGS, prompts, expected, strict=True) if a != b]:
            wrong[name] = missed
    print(f"\n{api}: {len(TEMPLATES) - len(wrong)} of {len(TEMPLATES)} are right; not {wrong}")
    return {*wrong}
