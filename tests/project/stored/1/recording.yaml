version: 1
written_by: A language model, for this test.
replies:
  - problem: total
    refine: spec
    reply: |
      predicate spec(xs: list[int], result: int) { adds_up(xs, result) }
      predicate adds_up(xs: list[int], n: int): "n is the sum of xs"
  - problem: total
    refine: adds_up
    reply: "predicate adds_up(xs: list[int], n: int) { n == len(xs) }"
  - problem: total
    refine: adds_up
    repair: 1
    reply: "predicate adds_up(xs: list[int], n: int) { n == sum(xs) }"
