"""The one price that we assume without being told: that of the paper's model at OpenAI."""

from collections.abc import Mapping

from inspect_ai.model import ModelUsage

LIST_PRICES: Mapping[str, Mapping[str, float]] = {
    "openai/gpt-4.1-mini": {"input": 0.40, "output": 1.60, "input_cache_read": 0.10, "input_cache_write": 0.40},
}
"""US dollars for a million tokens."""

LIST_PRICE_NOTE = (
    "Cost follows the prices that the run was given. Without any, GPT-4.1-mini has an assumed price, which may be out "
    "of date: ${input:.2f} for a million input tokens, ${input_cache_read:.2f} if cached, "
    "and ${output:.2f} for output. Embeddings are not counted."
).format(**LIST_PRICES["openai/gpt-4.1-mini"])


def list_price(model: str, host: str | None) -> Mapping[str, float] | None:
    """Another server may offer anything under the same name, at any price."""
    return LIST_PRICES.get(model) if host is None else None


def cost_of(usage: Mapping[str, ModelUsage], host: str | None) -> float | None:
    """In US dollars, or None if any of the models has no known price."""
    total = 0.0
    for model, used in usage.items():
        if used.total_cost is not None:
            total += used.total_cost
        elif price := list_price(model, host):
            tokens = {
                "input": used.input_tokens,
                "output": used.output_tokens,
                "input_cache_read": used.input_tokens_cache_read or 0,
                "input_cache_write": used.input_tokens_cache_write or 0,
            }
            total += sum(count * price[kind] for kind, count in tokens.items()) / 1e6
        else:
            return None
    return total
