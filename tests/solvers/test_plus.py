from support.solver_runs import PARTS, SPLIT, WHOLE, entry, part

STRENGTHEN = {"strengthen": "spec"}
WEAK = entry("result[0] == min(xs)")


def test_a_right_first_reply_is_the_only_call(run_search):
    result = run_search(("spec", WHOLE), strategy="plus")
    assert result.record.calls == 1
    assert result.near_misses_rejected == result.near_misses > 10


def test_it_is_told_what_got_through_and_strengthens(run_search, prompts):
    result = run_search(("spec", WEAK), (STRENGTHEN, WHOLE), strategy="plus")
    assert (result.specification, result.record.calls, result.record.best) == (WHOLE, 2, "2.1")
    assert "the example has result = (1, 3)\n  and it also allows result = (1, " in prompts[1]


def test_a_near_miss_that_gets_through_refutes_nothing(run_search):
    result = run_search(("spec", WEAK), (STRENGTHEN, "They are all right."), strategy="plus")
    assert (result.specification, result.record.calls) == (WEAK, 2)
    assert 0 < result.near_misses_rejected < result.near_misses


def test_a_weaker_or_refuted_revision_is_not_taken(run_search):
    weaker = entry("fine(xs)", "predicate fine(xs: list[int]) { true }")
    replies = ("spec", WEAK), (STRENGTHEN, entry("false"), {"candidate": 1}), (STRENGTHEN, weaker)
    assert run_search(*replies, strategy="plus", repairs=0).specification == WEAK


def test_it_widens_on_failure_and_prefers_what_rejects_most(run_search):
    replies = [("spec", text, {"candidate": number}) for number, text in enumerate([entry("false"), WEAK, WHOLE], 1)]
    result = run_search(*replies, strategy="plus", repairs=0)
    assert (result.specification, result.record.calls) == (WHOLE, 3)


def test_a_dead_end_widens_the_refinement_before_it(run_search):
    replies = ("spec", SPLIT, {"candidate": 1}), ("spec", WHOLE), ("low", part("low", "false"))
    result = run_search(*replies, strategy="plus", repairs=0)
    assert [candidate.id for candidate in result.record.tree] == ["1.1", "2.1", "2.2", "2.3", "3.2", "3.3"]
    assert result.specification == WHOLE


def test_strengthening_may_change_one_helper_alone(run_search):
    replies = {**PARTS, "high": part("high", "n >= max(xs)")}.items()
    result = run_search(*replies, (STRENGTHEN, PARTS["high"]), strategy="plus")
    assert result.specification.endswith(PARTS["high"])
    assert result.near_misses_rejected == result.near_misses
