"""z3, for what evaluation cannot decide. Nothing else imports z3, and this is imported only when it is needed.

``encoder`` evaluates all that is concrete and turns the remainder into terms, each with the condition on which it is
defined. What z3 has no counterpart for becomes an uninterpreted function. So "unsatisfiable" is always a proof, and a
model is believed only once the evaluator confirms it (``queries``). Limits count work, as the evaluator's do.
"""

from expecto_tasks.dsl.smt.questions import consistency, decide, refutes

__all__ = ["consistency", "decide", "refutes"]
