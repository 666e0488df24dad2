"""Copies a function with the variables that it reads, so that later cells cannot change it."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

import numpy as np


def frozen(value: Any, copies: dict[int, Any] | None = None) -> Any:
    """`copies` holds the functions copied so far, since they may call each other."""
    copies = {} if copies is None else copies
    if id(value) in copies:
        return copies[id(value)]
    if isinstance(value, FunctionType):
        return _frozen_function(value, copies)
    if isinstance(value, MethodType):
        return MethodType(frozen(value.__func__, copies), copy(value.__self__))
    if isinstance(value, partial):
        return partial(frozen(value.func, copies), *value.args, **value.keywords)
    if isinstance(value, np.vectorize):
        return np.vectorize(frozen(value.pyfunc, copies), value.otypes)
    return copy(value) if isinstance(value, dict | list | np.ndarray) else value


def _frozen_function(function: FunctionType, copies: dict[int, Any]) -> FunctionType:
    def keep(value: Any) -> Any:
        is_imported = isinstance(value, FunctionType) and value.__module__ != function.__module__
        return value if is_imported else frozen(value, copies)

    names = dict(function.__globals__)
    old_cells = function.__closure__ or ()
    cells = tuple(CellType() for _ in old_cells)
    twin = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells)
    twin.__kwdefaults__ = function.__kwdefaults__
    copies[id(function)] = twin
    for name in function.__globals__.keys() & _names_in(function.__code__):
        names[name] = keep(function.__globals__[name])
    for cell, old in zip(cells, old_cells, strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            cell.cell_contents = keep(old.cell_contents)
    return twin


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for each in code.co_consts:
        if isinstance(each, CodeType):  # A lambda or a comprehension within it.
            yield from _names_in(each)
