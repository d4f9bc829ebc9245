"""Builtins that take a function. The compiler writes each as a loop, so that recursion through them stays cheap."""

from expecto_tasks.dsl.builtins.declaration import A, C, L, T, U, declare, function
from expecto_tasks.dsl.types import BOOL, INT, ListType

_TEST = function(T, BOOL)

BUILTINS = [
    declare("map(f, xs)", function(function(T, U), L, ListType(U)), "f(x) for each element"),
    declare("map_i(f, xs)", function(function(INT, T, U), L, ListType(U)), "f(index, x) for each element"),
    declare("filter(p, xs)", function(_TEST, L, L), "the elements that satisfy p, in order"),
    declare("fold(f, init, xs)", function(function(A, T, A), A, L, A), "from the left, f(acc, x)"),
    declare("fold_i(f, init, xs)", function(function(INT, A, T, A), A, L, A), "from the left, f(index, acc, x)"),
    declare(
        "scan(f, init, xs)",
        function(function(A, T, A), A, L, ListType(A)),
        "init, then each value of acc in fold(f, init, xs); one longer than xs",
        extension=True,
    ),
    declare("all(p, xs)", function(_TEST, L, BOOL), "p holds for every element"),
    declare("any(p, xs)", function(_TEST, L, BOOL), "p holds for some element"),
    declare("count_if(p, xs)", function(_TEST, L, INT), "how many elements satisfy p", extension=True),
    declare(
        "sort_by(key, xs)",
        function(function(T, C), L, L),
        "ascending by key(x), with ties in their old order; undefined if a key is NaN",
        extension=True,
    ),
]
