# A small model-written benchmark, which docs/custom-benchmarks.md walks through.
- problem_id: running_max
  prompt: Return a list whose i-th element is the greatest of the first i + 1 elements of the input.
  signature: "def postcondition(xs: list[int], result: list[int]): ..."
  input_output:
    - {input: [[3, 1, 4, 1, 5]], output: [3, 3, 4, 4, 5]}
    - {input: [[]], output: []}
    - {input: [[-2, -7, -1]], output: [-2, -2, -1]}
    - {input: [[9]], output: [9]}
    - {input: [[1, 2, 3]], output: [1, 2, 3]}
    - {input: [[5, 5, 0, 6]], output: [5, 5, 5, 6]}

- problem_id: first_index
  prompt: Return the index, from 0, of the first occurrence of the target in the list, or None if it is not there.
  signature: "def postcondition(xs: List[int], target: int, result: int | None): ..."
  input_output:
    inputs: [[[4, 8, 4], 4], [[4, 8], 5], [[1, 2, 7, 7], 7], [[], 0], [[6, 3], 3]]
    outputs: [0, null, 2, null, 1]
  mutated_input_output:
    inputs: [[[4, 8, 4], 4], [[4, 8], 5], [[1, 2, 7, 7], 7], [[6, 3], 3]]
    outputs: [2, 0, 3, null]

- problem_id: two_sum
  prompt: |
    The first line has a target and the second a list of integers. Print two different positions, counted from 1,
    whose elements add up to the target. There is always such a pair. If there are several, print any, in any order.
  signature: "def postcondition(target: int, xs: list[int], out_i: int, out_j: int): ..."
  parser: |
    def parser(input, output):
        target, *xs = map(int, input.split())
        i, j = map(int, output.split())
        return target, xs, i, j
  checker: |
    def checker(target, xs, i, j):
        return i != j and 1 <= i <= len(xs) and 1 <= j <= len(xs) and xs[i - 1] + xs[j - 1] == target
  input_output:
    - {input: "9\n2 7 11\n", output: "1 2\n"}
    - {input: "6\n3 1 3 5\n", output: "1 3\n"}
    - {input: "0\n4 -1 8 1\n", output: "2 4\n"}
    - {input: "4\n2 2 2\n", output: "2 3\n"}
    - {input: "10\n1 2 3 4 6\n", output: "5 4\n"}
