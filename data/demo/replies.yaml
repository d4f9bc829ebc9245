# The replies of `expecto demo`. Their mistakes are there on purpose, to show the search and each class.
version: 1
written_by: a model, for this demo; they measure nothing
replies:
  - problem: best_streak
    refine: spec
    candidate: 1
    reply: |
      The answer must be a streak, and no other streak may beat it.
      ```
      predicate spec(steps: list[int], goal: int, result: tuple[int, int]) {
          if all(lambda (s) = s < goal, steps)
          then result == (0, 0)
          else is_streak(steps, goal, result[0], result[1]) ∧ unbeaten(steps, goal, result[0], result[1])
      }

      predicate is_streak(steps: list[int], goal: int, first: int, length: int):
          "the length >= 1 days from day `first` on all exist and reach the goal"

      predicate unbeaten(steps: list[int], goal: int, first: int, length: int):
          "no streak is longer than `length`, and none as long begins before day `first`"
      ```
  - problem: best_streak
    refine: spec
    candidate: 2
    reply: |
      ```
      predicate spec(steps: list[int], goal: int, result: tuple[int, int]) {
          result[1] == longest(steps, goal) ∧ result[0] >= 1 ∧ begins_first(steps, goal, result[0], result[1])
      }

      function longest(steps: list[int], goal: int) -> int: "the length of the longest streak, or 0"

      predicate begins_first(steps: list[int], goal: int, first: int, length: int):
          "the earliest streak of this length begins on day `first`"
      ```
  - problem: best_streak
    refine: spec
    candidate: 2
    repair: 1
    reply: |
      Without a streak the first day is 0, so it cannot be required to be at least 1.
      ```
      predicate spec(steps: list[int], goal: int, result: tuple[int, int]) {
          result[1] == longest(steps, goal)
          ∧ (if result[1] == 0 then result[0] == 0 else begins_first(steps, goal, result[0], result[1]))
      }

      function longest(steps: list[int], goal: int) -> int: "the length of the longest streak, or 0"

      predicate begins_first(steps: list[int], goal: int, first: int, length: int):
          "the earliest streak of this length begins on day `first`"
      ```
  - problem: best_streak
    refine: spec
    candidate: 3
    reply: |
      ```
      predicate spec(steps: list[int], goal: int, result: tuple[int, int]) {
          result == (first_day(steps, goal), longest(steps, goal))
      }

      function longest(steps: list[int], goal: int) -> int: "the length of the longest streak, or 0"

      function first_day(steps: list[int], goal: int) -> int:
          "the day, counted from 1, on which the earliest of the longest streaks begins, or 0"
      ```
  - problem: best_streak
    refine: is_streak
    candidate: 1
    reply: |
      ```
      predicate is_streak(steps: list[int], goal: int, first: int, length: int) {
          length >= 1 ∧ first >= 0 ∧ first + length <= len(steps)
          ∧ ∀(i: int) :: first <= i < first + length ==> steps[i] >= goal
      }
      ```
  - problem: best_streak
    refine: is_streak
    candidate: 1
    repair: 1
    reply: &is_streak |
      Days count from 1, so day d is at position d - 1.
      ```
      predicate is_streak(steps: list[int], goal: int, first: int, length: int) {
          length >= 1 ∧ first >= 1 ∧ first + length - 1 <= len(steps)
          ∧ ∀(day: int) :: first <= day < first + length ==> steps[day - 1] >= goal
      }
      ```
  - problem: best_streak
    refine: is_streak
    candidate: 2
    reply: |
      ```
      predicate is_streak(steps: list[int], goal: int, first: int, length: int) {
          var days := substr(steps, first - 1, length);
          length >= 1 ∧ size(days) == length ∧ all(lambda (s) = s >= goal, days)
      }
      ```
  - problem: best_streak
    refine: is_streak
    candidate: 2
    repair: 1
    reply: |
      ```
      predicate is_streak(steps: list[int], goal: int, first: int, length: int) {
          var days := substr(steps, first - 1, length);
          length >= 1 ∧ len(days) == length ∧ all(lambda (s) = s >= goal, days)
      }
      ```
  - {problem: best_streak, refine: is_streak, candidate: 3, reply: *is_streak}
  - problem: best_streak
    refine: unbeaten
    reply: |
      A longer streak contains one that is longer by exactly one day.
      ```
      predicate unbeaten(steps: list[int], goal: int, first: int, length: int) {
          ∀(day: int) :: 1 <= day <= len(steps) ==>
              ¬is_streak(steps, goal, day, length + 1) ∧ (day < first ==> ¬is_streak(steps, goal, day, length))
      }
      ```

  - problem: clamp
    refine: spec
    reply: |
      ```
      predicate spec(value: int, low: int, high: int, result: int) {
          result == (if value < low then low else if value > high then high else value)
      }
      ```

  - problem: initials
    refine: spec
    reply: |
      ```
      predicate spec(name: string, result: string) {
          result == uppercase(map(lambda (i) = name[i], word_starts(name)))
      }

      function word_starts(text: string) -> list[int]: "the positions, from 0 and in order, at which a word begins"
      ```
  - problem: initials
    refine: word_starts
    reply: |
      ```
      function word_starts(text: string) -> list[int] {
          filter(lambda (i) = text[i] != ' ' ∧ (i == 0 ∨ text[i - 1] == ' '), [0..len(text) - 1])
      }
      ```

  # It forgets the order. Shuffled outputs do not show that, and a near miss does.
  - problem: first_visits
    refine: spec
    reply: |
      ```
      predicate spec(history: list[int], result: list[int]) {
          list2set(result) == list2set(history) ∧ len(result) == cardinality(list2set(history))
      }
      ```

  # It is right for odd lengths only, which is all that the visible examples have.
  - problem: median
    refine: spec
    reply: |
      ```
      predicate spec(xs: list[int], result: int) {
          var below := len(filter(lambda (x) = x < result, xs));
          var above := len(filter(lambda (x) = x > result, xs));
          2 * below < len(xs) ∧ 2 * above < len(xs)
      }
      ```

  # It says when "true" is wrong, and never when "false" is.
  - problem: balanced
    refine: spec
    reply: |
      ```
      predicate spec(text: string, result: bool) {
          result ==> len(filter(lambda (c) = c == '(', text)) == len(filter(lambda (c) = c == ')', text))
      }
      ```

  # It ignores both the weight and free postage.
  - problem: postage
    refine: spec
    reply: |
      ```
      predicate spec(grams: int, worth: int, result: int) {
          result >= 4 ∧ result % 2 == 0
      }
      ```
