"""The life of one candidate: asked for, validated, and sent back for repair until it passes or its repairs run out."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser

from expecto_tasks.core.replies import specification_in
from expecto_tasks.solvers import prompts
from expecto_tasks.solvers.calls import Caller, Reply
from expecto_tasks.solvers.checks import Goal
from expecto_tasks.solvers.settings import Settings
from expecto_tasks.solvers.subjects import Subject, note_attempt
from expecto_tasks.solvers.validation import Judgement, Validator


@dataclass(frozen=True)
class Drafter:
    caller: Caller
    validator: Validator
    settings: Settings

    async def draw(self, goal: Goal, prompt: str, subject: Subject, judged: Callable[[Judgement], None]) -> Reply:
        """Reports each attempt to ``judged``, and returns the last reply."""
        history: list[ChatMessage] = [ChatMessageSystem(content=prompts.system_prompt(self.settings.strategy))]
        for repair in range(self.settings.repairs + 1):
            subject = subject._replace(repair=repair)
            reply = await self.caller.ask(history, prompt, subject)
            judgement = await self._judge(goal, reply)
            note_attempt(judgement.outcome, judgement.reason, subject)
            judged(judgement)
            if judgement.outcome == "passed" or (reply.fault and not reply.worth_repeating):
                break
            if not reply.fault:
                history += [ChatMessageUser(content=prompt), ChatMessageAssistant(content=reply.text)]
                prompt = prompts.repair_prompt(goal, judgement)
        return reply

    async def _judge(self, goal: Goal, reply: Reply) -> Judgement:
        if reply.fault:
            return Judgement("fault", reply.fault)
        code = specification_in(reply.text)
        # With nothing informal, no code is an answer too: that the draft needs no change.
        if not code and (goal.draft.informal or reply.cut_off):
            return Judgement("invalid", prompts.CUT_OFF if reply.cut_off else prompts.NO_CODE)
        judgement = await self.validator.judge(goal, code)
        if reply.cut_off and judgement.outcome == "invalid":
            return replace(judgement, reason=f"{prompts.CUT_OFF}\n{judgement.reason}")
        return judgement
