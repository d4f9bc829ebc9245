# The problems of `expecto demo`, model-written, in the format of the task `custom`.
# A solver sees the first three tests of each. Incorrect pairs and near misses are derived from all of them.
- problem_id: best_streak
  prompt: >-
    A streak is a run of consecutive days on each of which the steps reach the goal. Return the first day and the
    length of the longest streak, with days counted from 1. If several are as long, choose the earliest. If no day
    reaches the goal, return (0, 0).
  signature: "def postcondition(steps: list[int], goal: int, result: tuple[int, int]): ..."
  input_output:
    - {input: [[9], 5], output: [1, 1]}
    - {input: [[7, 2, 8, 8, 1], 5], output: [3, 2]}
    - {input: [[1, 2], 5], output: [0, 0]}
    - {input: [[], 3], output: [0, 0]}
    - {input: [[5, 5, 0, 6, 6], 5], output: [1, 2]}
    - {input: [[0, 4, 4, 4], 4], output: [2, 3]}
    - {input: [[3, 0, 3, 0, 3], 1], output: [1, 1]}
    - {input: [[2, 9, 1, 9, 9, 9, 1, 9, 9], 8], output: [4, 3]}
    - {input: [[6, 6, 6, 6, 6], 6], output: [1, 5]}
    - {input: [[1, 1, 1, 7], 2], output: [4, 1]}

- problem_id: clamp
  prompt: Return the value if it lies between low and high, and otherwise the nearer of the two. Low is at most high.
  signature: "def postcondition(value: int, low: int, high: int, result: int): ..."
  input_output:
    - {input: [5, 0, 10], output: 5}
    - {input: [-3, 0, 10], output: 0}
    - {input: [42, 0, 10], output: 10}
    - {input: [7, 7, 7], output: 7}
    - {input: [-8, -5, -1], output: -5}
    - {input: [0, -5, -1], output: -1}
    - {input: [100, 1, 100], output: 100}
    - {input: [2, 1, 3], output: 2}

- problem_id: initials
  prompt: Return the first letter of each word of a name, in capitals. Words are separated by one or more spaces.
  signature: "def postcondition(name: str, result: str): ..."
  input_output:
    - {input: ["portable network graphics"], output: "PNG"}
    - {input: ["  as soon  as possible "], output: "ASAP"}
    - {input: [""], output: ""}
    - {input: ["x"], output: "X"}
    - {input: ["Read Only Memory"], output: "ROM"}
    - {input: ["   "], output: ""}
    - {input: ["last in, first out"], output: "LIFO"}
    - {input: ["to be done"], output: "TBD"}

- problem_id: first_visits
  prompt: Return the pages of a browsing history without repeats, in the order in which they were first visited.
  signature: "def postcondition(history: list[int], result: list[int]): ..."
  input_output:
    - {input: [[3, 1, 3, 2, 1]], output: [3, 1, 2]}
    - {input: [[]], output: []}
    - {input: [[7, 7, 7]], output: [7]}
    - {input: [[1, 2, 3, 4]], output: [1, 2, 3, 4]}
    - {input: [[9, 8, 9, 8, 5]], output: [9, 8, 5]}
    - {input: [[4, 0, 0, 4]], output: [4, 0]}
    - {input: [[6]], output: [6]}
    - {input: [[2, 5, 2, 6, 5, 1]], output: [2, 5, 6, 1]}

- problem_id: median
  prompt: >-
    Return the median of a list that is not empty: its middle element once sorted, or the lower of the two middle
    elements if its length is even.
  signature: "def postcondition(xs: list[int], result: int): ..."
  input_output:
    - {input: [[3, 1, 2]], output: 2}
    - {input: [[8]], output: 8}
    - {input: [[9, 4, 7, 1, 5]], output: 5}
    - {input: [[1, 2, 3, 4]], output: 2}
    - {input: [[10, 20]], output: 10}
    - {input: [[6, 6, 6, 6]], output: 6}
    - {input: [[-3, 0, -7]], output: -3}
    - {input: [[12, 11, 15, 13, 14, 16]], output: 13}

- problem_id: balanced
  prompt: Say whether every round bracket of a text is matched, with each opening bracket before its closing one.
  signature: "def postcondition(text: str, result: bool): ..."
  input_output:
    - {input: ["(a)(b)"], output: true}
    - {input: ["(()"], output: false}
    - {input: [""], output: true}
    - {input: [")("], output: false}
    - {input: ["((x))"], output: true}
    - {input: ["())("], output: false}
    - {input: ["no brackets"], output: true}
    - {input: ["f(g(1), 2)"], output: true}
    - {input: [")"], output: false}

- problem_id: postage
  prompt: >-
    Return the postage of a parcel: 4 for the first kilogram or any part of it, and 2 for each further one or part. The
    weight is in grams. An order worth 100 or more is sent free.
  signature: "def postcondition(grams: int, worth: int, result: int): ..."
  input_output:
    - {input: [500, 20], output: 4}
    - {input: [1001, 35], output: 6}
    - {input: [3000, 99], output: 8}
    - {input: [3000, 100], output: 0}
    - {input: [1000, 5], output: 4}
    - {input: [4200, 60], output: 12}
    - {input: [3900, 10], output: 10}
    - {input: [9000, 45], output: 20}
