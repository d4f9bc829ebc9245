"""Whether two descriptions mean the same: by embeddings where there are some, and otherwise by normalised text."""

import math
import os
import re
import unicodedata
from typing import NamedTuple

from inspect_ai.log import transcript
from inspect_ai.model import Model, ModelName

from expecto_tasks.core.solver_record import SolverRecord
from expecto_tasks.solvers.replay import ReplayAPI
from expecto_tasks.solvers.settings import Settings

THRESHOLD = 0.95
DEFAULT_MODEL = "text-embedding-3-large"
_BY_TEXT = "normalised text"
_SECONDS = 30.0


class _Endpoint(NamedTuple):
    model: str
    url: str | None
    key: str | None


class Matcher:
    """Notes in the record how it matches, and each match that only embeddings could make."""

    def __init__(self, problem_id: str, model: Model, settings: Settings, record: SolverRecord) -> None:
        self._record = record
        self._vectors: dict[str, list[float]] = {}
        self._endpoint: _Endpoint | None = None
        if isinstance(model.api, ReplayAPI):
            record.similar = model.api.similar_descriptions(problem_id)
            record.cache_matching = f"{_BY_TEXT}, and the matches of the replayed run"
        else:
            self._endpoint = _endpoint(model, settings)
            record.cache_matching = f"embeddings of {self._endpoint.model}" if self._endpoint else _BY_TEXT

    async def same(self, first: str, second: str) -> bool:
        if _normalised(first) == _normalised(second) or (first, second) in self._record.similar:
            return True
        if (
            not await self._embed(first, second)
            or not _cosine(self._vectors[first], self._vectors[second]) >= THRESHOLD
        ):
            return False
        self._record.similar.append((first, second))
        return True

    async def _embed(self, *texts: str) -> bool:
        if self._endpoint is None:
            return False
        import openai

        try:
            if missing := [text for text in texts if text not in self._vectors]:
                self._vectors.update(zip(missing, await _fetch(self._endpoint, missing), strict=True))
        # The client does not check a reply's shape, so a server that is not quite compatible raises the others.
        except (openai.OpenAIError, ValueError, TypeError, AttributeError) as error:
            self._endpoint = None
            self._record.cache_matching = f"{_BY_TEXT}, since embeddings failed ({str(error)[:200]})"
            transcript().info(f"The refinement cache now matches on {self._record.cache_matching}.", source="expecto")
            return False
        return True


def _endpoint(model: Model, settings: Settings) -> _Endpoint | None:
    name = settings.embedding_model or DEFAULT_MODEL
    if settings.embedding_url:
        # The key of the run's model is not for another host.
        return _Endpoint(name, settings.embedding_url, os.environ.get("EXPECTO_EMBEDDING_API_KEY") or "none")
    if ModelName(model).api == "openai":
        return _Endpoint(name, model.api.base_url, model.api.api_key)
    return _Endpoint(name, None, None) if settings.embedding_model else None


async def _fetch(endpoint: _Endpoint, texts: list[str]) -> list[list[float]]:
    import openai

    async with openai.AsyncOpenAI(base_url=endpoint.url, api_key=endpoint.key, timeout=_SECONDS) as client:
        response = await client.embeddings.create(model=endpoint.model, input=texts, encoding_format="float")
    return [[float(number) for number in item.embedding] for item in response.data]


def _normalised(text: str) -> list[str]:
    """Case, spacing and a sentence's punctuation are dropped. Operators stay: ``x < y`` is not ``x > y``."""
    return re.findall(r"\w+(?:\.\d+)?|[^\w\s.,;:`'\"]", unicodedata.normalize("NFKC", text).casefold())


def _cosine(first: list[float], second: list[float]) -> float:
    lengths = math.hypot(*first) * math.hypot(*second)
    return math.fsum(a * b for a, b in zip(first, second, strict=False)) / lengths if lengths else 0.0
