version: 1
written_by: A language model, to illustrate the tutorial. The first reply is too weak on purpose.
replies:
  - problem: busy_minutes
    refine: spec
    reply: |
      Overlaps can only lower the total, and the longest meeting is always counted in full.

      ```
      predicate spec(meetings: list[record[start: int, end: int]], result: int) {
          require all(lambda (m) = 0 <= m.start < m.end <= 1440, meetings);
          var lengths := map(lambda (m) = m.end - m.start, meetings);
          max([0] + lengths) <= result <= sum(lengths)
      }
      ```
  - problem: busy_minutes
    strengthen: spec
    reply: |
      These outputs are wrong: bounds are not enough, since there is exactly one right count. Count the minutes of the
      day that some meeting covers.

      ```
      predicate spec(meetings: list[record[start: int, end: int]], result: int) {
          require all(lambda (m) = 0 <= m.start < m.end <= 1440, meetings);
          result == len([minute for minute in [0..1439] if is_busy(meetings, minute)])
      }

      predicate is_busy(meetings: list[record[start: int, end: int]], minute: int) {
          any(lambda (m) = m.start <= minute < m.end, meetings)
      }
      ```
