"""Gradients, called as in JAX. See docs/training.md."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from vkfuse import _core
from vkfuse._core import Tensor
from vkfuse._trees import leaves, map_leaves, named, refill, structure

Function = Callable[..., Any]


def _with_tensors(tree: Any) -> Any:
    return map_leaves(lambda path, x: _core.asarray(x, None, None) if isinstance(x, float) else x, tree)


def stop_gradient(x: Any, /) -> Any:
    """The value of a tensor, or of a tree of them, which gradients take for a constant."""
    return refill(x, map(_core.stop_gradient, leaves(_with_tensors(x))))


def _split_aux(returned: Any) -> tuple[Any, Any]:
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        raise TypeError(f"with has_aux, the function must return a pair, not {type(returned).__name__}")
    return returned[0], returned[1]


def vjp(function: Function, /, *primals: Any, has_aux: bool = False) -> tuple[Any, ...]:
    """`function(*primals)`, and a function from a cotangent like that to a tuple of one like each primal.

    With `has_aux`, the function returns a pair of its result and anything else, which comes third.
    """
    primals = _with_tensors(primals)
    inputs, outputs, aux = structure(primals), [], []

    def listed(traced: list[Tensor]) -> list[Tensor]:
        results = function(*refill(inputs, traced))
        if has_aux:
            results, extra = _split_aux(results)
            aux.append(extra)
        outputs.append(structure(results))
        return leaves(results)

    flat, pull = _core.vjp(listed, leaves(primals))
    results = refill(outputs[0], flat)
    kinds = {path: (x.dtype, x.device) for path, x in named(results).items()}

    def like_result(path: str, x: Any) -> Any:
        return _core.asarray(x, *kinds.get(path, (None, None))) if isinstance(x, float) else x

    def pullback(cotangent: Any) -> Any:
        given = named(map_leaves(like_result, cotangent))
        if given.keys() != kinds.keys() and not len(given) == len(kinds) == 1:  # one alone cannot be mixed up
            raise ValueError(f"pullback: there are cotangents at {list(given)} for results at {list(kinds)}")
        return refill(inputs, pull(list(given.values())))

    return results, pullback, *aux


def value_and_grad(
    function: Function, /, argnums: int | Sequence[int] = 0, *, has_aux: bool = False
) -> Function:
    """From a function that returns a tensor with no axes, one that returns that and its gradient.

    The argument that `argnums` names is a tensor, or lists, tuples and dicts of them, and the gradient has the
    same structure. For several arguments it is a tuple. With `has_aux`, the function returns a pair of that
    tensor and anything else, and the pair takes the place of the value.
    """
    chosen = [argnums] if isinstance(argnums, int) else list(argnums)

    @wraps(function)
    def both(*arguments: Any, **keywords: Any) -> tuple[Any, Any]:
        if len({k % len(arguments) for k in chosen if -len(arguments) <= k < len(arguments)}) != len(chosen):
            raise ValueError(
                f"argnums is {argnums}, but must name different ones of the {len(arguments)} arguments"
            )
        primals, aux = _with_tensors(tuple(arguments[k] for k in chosen)), []

        def listed(traced: list[Tensor]) -> list[Tensor]:
            given = list(arguments)
            for k, argument in zip(chosen, refill(primals, traced), strict=True):
                given[k] = argument
            value = function(*given, **keywords)
            if has_aux:
                value, extra = _split_aux(value)
                aux.append(extra)
            if not isinstance(value, Tensor):
                raise TypeError(
                    f"the function must return {'a pair that starts with ' * has_aux}a tensor, not {type(value).__name__}"
                )
            return [value]

        value, *flat = _core.value_and_gradients(listed, leaves(primals))
        gradients = refill(primals, flat)
        return (value, aux.pop()) if has_aux else value, gradients[0] if isinstance(
            argnums, int
        ) else gradients

    return both


def grad(function: Function, /, argnums: int | Sequence[int] = 0, *, has_aux: bool = False) -> Function:
    """`value_and_grad` without the value. With `has_aux` it returns the gradient and that."""
    both = value_and_grad(function, argnums, has_aux=has_aux)

    @wraps(function)
    def gradient(*arguments: Any, **keywords: Any) -> Any:
        value, found = both(*arguments, **keywords)
        return (found, value[1]) if has_aux else found

    return gradient


def custom_vjp(function: Function, rule: Function, /) -> Function:
    """A function of tensors with a gradient rule of your own, as a custom kernel needs.

    `rule(inputs, result, cotangent)` returns a tuple with a cotangent like each input, or None for zeros.
    """

    @wraps(function)
    def call(*inputs: Tensor) -> Any:
        if not all(isinstance(x, Tensor) for x in inputs):
            kinds = ", ".join(type(x).__name__ for x in inputs)
            raise TypeError(f"custom_vjp: the inputs must be tensors, not ({kinds}); capture any others")
        count, outputs = len(inputs), []

        def forward(constants: list[Tensor]) -> list[Tensor]:
            results = function(*constants)
            outputs.append(structure(results))
            return leaves(results)

        def backward(flat: list[Tensor]) -> list[Tensor]:
            rest = iter(flat[count:])
            pulled = rule(tuple(flat[:count]), refill(outputs[0], rest), refill(outputs[0], rest))
            listed = isinstance(pulled, tuple | list) and all(isinstance(g, Tensor | None) for g in pulled)
            if not listed or len(pulled) != count:
                raise TypeError(f"the rule must return a tuple of {count} cotangents, each a tensor or None")
            return [
                _core.full(x.shape, False, x.dtype, x.device) if g is None else g
                for x, g in zip(flat, pulled, strict=False)
            ]

        results = _core.custom_vjp(forward, backward)(inputs)
        return refill(outputs[0], results)

    return call
