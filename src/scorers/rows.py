"""The rows of a results file, which ``expecto score`` and ``expecto report`` both write."""

from typing import Any

from expecto_tasks.scorers.grade import VERSION, Grade


def result_row(
    problem_id: str, description: str, specification: str | None, grade: Grade | None, error: str | None = None
) -> dict[str, Any]:
    """The Expecto artifact's four fields, and then ours. Without a grade there is no class, and ``error`` says why."""
    row = {"id": problem_id, "classification": None, "nl_description": description, "specification": specification}
    return {**row, **(grade.to_json() if grade else {"version": VERSION, "strict": None, "error": error})}
