"""Calling the model: its settings, what a call spends, and what a provider's fault costs."""

from collections.abc import Sequence
from typing import NamedTuple

from inspect_ai._util.error import PrerequisiteError
from inspect_ai._util.exception import TerminateSampleError
from inspect_ai.model import (
    CachePolicy,
    ChatMessage,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelOutput,
    ModelRefusalError,
)
from inspect_ai.util import LimitExceededError

from expecto_tasks.core.solver_record import SolverRecord
from expecto_tasks.errors import ExpectoError
from expecto_tasks.solvers.subjects import METADATA_KEY, Subject

TEMPERATURE = 0.2
# Inspect would retry for ever, so an outage would hang the run. With its back-off, these last about 13 minutes.
MAX_RETRIES = 8

# These are no faults of the provider: they end the sample, or the run, as the user asked.
_PASSED_ON = (ExpectoError, LimitExceededError, ModelRefusalError, PrerequisiteError, TerminateSampleError)
_LONGEST_FAULT = 400


class ProviderError(ExpectoError):
    """The provider's faults left nothing that could fairly be scored."""


class Reply(NamedTuple):
    text: str = ""
    cut_off: bool = False
    fault: str = ""
    """Why there is no text."""
    is_error: bool = False
    """Whether the call itself failed, where in other faults the provider answered with nothing of use."""
    worth_repeating: bool = False


class Caller:
    """Makes one call for each candidate, since many providers ignore or refuse a request for several choices."""

    def __init__(self, model: Model, record: SolverRecord) -> None:
        self._model = model
        self._record = record
        self._chosen = _chosen_config(model)

    async def ask(self, history: Sequence[ChatMessage], prompt: str, subject: Subject) -> Reply:
        messages = [*history, ChatMessageUser(content=prompt, metadata={METADATA_KEY: subject.to_json()})]
        self._record.calls += 1
        self._record.repairs += subject.repair > 0
        try:
            output = await self._model.generate(messages, config=self._config(subject), cache=self._cache(subject))
        except _PASSED_ON:
            raise
        except Exception as error:  # noqa: BLE001 - Each provider's client has exceptions of its own.
            reply = Reply(fault=f"The call failed: {_root_cause(error)}", is_error=True)
        else:
            self._count_tokens(output)
            reply = _reply(output)
        self._record.faults += bool(reply.fault)
        return reply

    def _config(self, subject: Subject) -> GenerateConfig:
        chosen = self._chosen
        return GenerateConfig(
            temperature=TEMPERATURE if chosen.temperature is None else chosen.temperature,
            max_retries=max_retries(self._model),
            # One seed for all would make the candidates of a refinement alike.
            seed=None if chosen.seed is None else chosen.seed + subject.candidate - 1,
        )

    def _cache(self, subject: Subject) -> CachePolicy | bool:
        """Inspect's cache, if the user chose it, with equal prompts for different candidates kept apart."""
        chosen = self._chosen.cache
        if not chosen:
            return False
        policy = chosen if isinstance(chosen, CachePolicy) else CachePolicy()
        return policy.model_copy(update={"scopes": {**policy.scopes, METADATA_KEY: str(subject)}})

    def _count_tokens(self, output: ModelOutput) -> None:
        if usage := output.usage:
            cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
            self._record.input_tokens += usage.input_tokens + cached
            self._record.output_tokens += usage.output_tokens


def max_retries(model: Model) -> int:
    chosen = _chosen_config(model).max_retries
    return MAX_RETRIES if chosen is None else chosen


def _chosen_config(model: Model) -> GenerateConfig:
    """No public call gives the settings of the model, the task and the command line merged."""
    return model._resolve_config(None)


def _reply(output: ModelOutput) -> Reply:
    stop = None if output.empty else output.stop_reason
    if stop == "model_length":
        return Reply(fault="The prompt is longer than the model's context.")
    if stop == "content_filter":
        return Reply(fault="The model refused.")
    if not output.completion.strip():
        cause = "ran out of tokens before it began; raise --max-tokens" if stop == "max_tokens" else "is empty"
        return Reply(fault=f"The reply {cause}.", worth_repeating=True)
    return Reply(output.completion, cut_off=stop == "max_tokens")


def _root_cause(error: BaseException) -> str:
    """The provider's own words. Inspect's wrappers hold the whole request, or only the address of a future."""
    while error.__cause__ is not None and type(error).__name__ in ("RetryError", "ModelGenerateError"):
        error = error.__cause__
    return f"{type(error).__name__}: {error}"[:_LONGEST_FAULT]
