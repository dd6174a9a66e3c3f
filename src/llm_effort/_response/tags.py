"""Some servers leave a model's reasoning in its text, between tags."""

import re

_OPENING = re.compile(r"\s*<(think|reasoning)>")
_CLOSING = "</think>"


def split_tags(text: str, may_lack_opening: bool) -> tuple[str, str]:
    """A text's reasoning and its answer. Only leading tags count, and they may be unclosed.

    Some chat templates write the opening tag into the prompt, so that the text has only its end.
    """
    thoughts: list[str] = []
    position = 0
    while opening := _OPENING.match(text, position):
        closing = f"</{opening[1]}>"
        end = text.find(closing, opening.end())
        if end < 0:
            return "".join([*thoughts, text[opening.end() :]]), ""
        thoughts.append(text[opening.end() : end])
        position = end + len(closing)
    if not thoughts and may_lack_opening:
        thought, found, answer = text.partition(_CLOSING)
        if found and "<think>" not in thought:
            return thought, answer
    return "".join(thoughts), text[position:]
