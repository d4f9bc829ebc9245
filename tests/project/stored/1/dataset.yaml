- problem_id: total
  prompt: Return the sum of the list.
  signature: "def postcondition(xs: list[int], result: int): ..."
  input_output:
    - {input: [[1, 2]], output: 3}
    - {input: [[]], output: 0}
    - {input: [[5, -1, 4]], output: 8}
    - {input: [[7]], output: 7}
    - {input: [[-2, -3]], output: -5}
