version: 1
written_by: a model, for the notebook, with mistakes made on purpose; they measure nothing
replies:
  - problem: running_max
    refine: spec
    reply: |
      predicate spec(xs: list[int], result: list[int]) {
          len(result) == len(xs) ∧ ∀(i) :: 0 <= i < len(xs) ==> result[i] == max(xs[0:i + 1])
      }
  - problem: running_max
    solver: mono
    reply: |
      predicate spec(xs: list[int], result: list[int]) {
          ∀(i) :: 0 <= i < len(result) - 1 ==> result[i] <= result[i + 1]
      }
  - {problem: running_max, solver: nl2_base, reply: "assert result == [max(xs[: i + 1]) for i in range(len(xs))]"}
  - {problem: running_max, solver: nl2_simple, reply: "assert len(result) == len(xs)"}

  - problem: first_index
    refine: spec
    reply: |
      predicate spec(xs: list[int], target: int, result: option[int]) {
          if target in xs then ∃(i) :: 0 <= i < len(xs) ∧ xs[i] == target ∧ result == some(i) else result == none
      }
  - problem: first_index
    solver: mono
    reply: |
      predicate spec(xs: list[int], target: int, result: option[int]) { (result == none) <==> ¬(target in xs) }
  - {problem: first_index, solver: nl2_base, reply: "assert result == xs.index(target)"}
  - {problem: first_index, solver: nl2_simple, reply: "assert result is None or result >= 0"}

  # The first replies count positions from 0. Only validation with test cases notices.
  - problem: two_sum
    refine: spec
    reply: &from_zero |
      predicate spec(target: int, xs: list[int], i: int, j: int) {
          i != j ∧ 0 <= i < len(xs) ∧ 0 <= j < len(xs) ∧ xs[i] + xs[j] == target
      }
  - problem: two_sum
    refine: spec
    repair: 1
    reply: &from_one |
      predicate spec(target: int, xs: list[int], i: int, j: int) {
          i != j ∧ 1 <= i <= len(xs) ∧ 1 <= j <= len(xs) ∧ xs[i - 1] + xs[j - 1] == target
      }
  - {problem: two_sum, solver: mono, reply: *from_zero}
  - {problem: two_sum, solver: mono, repair: 1, reply: *from_one}
  - {problem: two_sum, solver: nl2_base, reply: "assert xs[out_i] + xs[out_j] == target"}
  - {problem: two_sum, solver: nl2_simple, reply: "assert out_i != out_j"}
