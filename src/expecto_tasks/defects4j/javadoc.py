"""A Javadoc comment in the parts that the record format has."""

import re
from typing import Any

_BLOCK_TAG = re.compile(r"^[ \t]*@(\w+)", re.MULTILINE)
_MARGIN = re.compile(r"^[ \t]*\*+ ?", re.MULTILINE)


def parse_javadoc(comment: str) -> dict[str, Any]:
    """``description``, ``params``, ``returns`` and ``throws``. Markup is kept, since it carries meaning."""
    description, *tagged = _BLOCK_TAG.split(_MARGIN.sub("", comment.removeprefix("/**").removesuffix("*/")))
    parts: dict[str, Any] = {"description": description.strip(), "params": {}, "returns": None, "throws": {}}
    for tag, content in zip(tagged[::2], tagged[1::2], strict=True):
        text = " ".join(content.split())
        name, _, rest = text.partition(" ")
        if tag == "return":
            parts["returns"] = text
        elif tag == "param":
            parts["params"][name] = rest
        elif tag in ("throws", "exception"):
            parts["throws"][name] = f"{parts['throws'][name]}; {rest}" if name in parts["throws"] else rest
    return parts


def render_javadoc(parts: dict[str, Any]) -> str:
    """The comment again, or nothing if all its parts are empty."""
    lines = str(parts.get("description") or "").splitlines()
    lines += [f"@param {name} {text}" for name, text in _entries(parts.get("params"))]
    lines += [f"@return {parts['returns']}"] if parts.get("returns") else []
    lines += [f"@throws {name} {text}" for name, text in _entries(parts.get("throws"))]
    return "\n".join(["/**", *(f" * {line}".rstrip() for line in lines), " */"]) if lines else ""


def _entries(section: Any) -> list[tuple[str, str]]:
    return list(section.items()) if isinstance(section, dict) else []
