"""Tensors in nested lists, tuples and dicts."""

from collections.abc import Callable, Iterable
from typing import Any

from vkfuse._core import Tensor


def map_leaves(function: Callable[[str, Any], Any], tree: Any, path: str = "") -> Any:
    """The same structure, with `function(path, leaf)` for each leaf. Paths are like "layers.0.w"."""

    def inside(key: object, item: Any) -> Any:
        return map_leaves(function, item, f"{path}.{key}" if path else str(key))

    if isinstance(tree, dict):  # in the order of the keys, so that equal trees have their leaves in one order
        mapped = {key: inside(key, tree[key]) for key in sorted(tree, key=str)}
        return {key: mapped[key] for key in tree}
    if isinstance(tree, list | tuple):
        items = [inside(key, item) for key, item in enumerate(tree)]
        return tree._make(items) if hasattr(tree, "_make") else type(tree)(items)
    return None if tree is None else function(path, tree)


def named(tree: Any) -> dict[str, Tensor]:
    found: dict[str, Tensor] = {}

    def add(path: str, leaf: Any) -> None:
        if not isinstance(leaf, Tensor):
            raise TypeError(
                f"expected tensors in lists, tuples and dicts, but found {type(leaf).__name__} at '{path}'"
            )
        if path in found:
            raise ValueError(f"two tensors have the name '{path}'")
        found[path] = leaf

    map_leaves(add, tree)
    return found


def leaves(tree: Any) -> list[Tensor]:
    return list(named(tree).values())


def structure(tree: Any) -> Any:
    """The tree without its tensors, which would be stored if they were held."""
    return map_leaves(lambda path, leaf: True, tree)


def refill(tree: Any, values: Iterable[Tensor]) -> Any:
    remaining = iter(values)
    return map_leaves(lambda path, leaf: next(remaining), tree)
