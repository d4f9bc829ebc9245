"""Small values of any type. One that makes a formula true is a proof that it can be; one that does not proves nothing."""

import random
from typing import Any

from expecto_tasks.dsl.types import (
    BOOL,
    CHAR,
    INT,
    REAL,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    TupleType,
    Type,
)
from expecto_tasks.dsl.values import FrozenMap, part_types

_SCALARS: dict[Type, tuple[Any, ...]] = {
    INT: (0, 1, 2, 3),
    REAL: (0.0, 1.0, 2.0),
    BOOL: (False, True),
    CHAR: ("a", "0", "1"),
}
_LARGEST_SIZE = 2


def sample(type_: Type, source: random.Random, size: int = _LARGEST_SIZE) -> Any:
    """Collections get smaller as they nest, so that a value of a deep type stays small."""
    inner = part_types(type_)
    if isinstance(type_, TupleType | RecordType):
        return tuple(sample(part, source, size) for part in inner)
    if not inner:
        return source.choice(_SCALARS.get(type_, (None,)))
    rows = [[sample(part, source, size - 1) for part in inner] for _ in range(source.randint(0, size))]
    items = [row[0] for row in rows]
    match type_:
        case ListType(element):
            return "".join(items) if element == CHAR else tuple(items)
        case SetType():
            return frozenset(items)
        case MultisetType():
            return FrozenMap({item: items.count(item) for item in items})
        case MapType():
            return FrozenMap((key, image) for key, image in rows)
    assert isinstance(type_, OptionType)
    return (items[0],) if items else None
