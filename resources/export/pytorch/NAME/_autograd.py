"""Makes every derivative of the operator raise. Left to itself, PyTorch takes the forward-mode one to be zero."""
from __future__ import annotations

import functools
from typing import Any, Callable, Iterable, NoReturn

import torch
from torch.autograd import forward_ad


def raise_not_implemented(name: str, mode: str) -> NoReturn:
    raise NotImplementedError(f"the derivative of {name} is not implemented ({mode}); "
                              "detach its arguments to treat its result as a constant")


def find_tensors(arguments: Iterable[Any]) -> list[torch.Tensor]:
    items = (item for argument in arguments for item in (argument if isinstance(argument, list) else [argument]))
    return [item for item in items if isinstance(item, torch.Tensor)]


def has_tangent(tensor: torch.Tensor) -> bool:
    return forward_ad.unpack_dual(tensor).tangent is not None


def check_settings(name: str, settings: list[Any]) -> None:
    """The dispatcher converts a tensor that is passed for a number, and drops its derivative."""
    for tensor in find_tensors(settings):
        if has_tangent(tensor) or (tensor.requires_grad and torch.is_grad_enabled()):
            raise_not_implemented(name, "with respect to a setting")


class RaisingBackward(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, name: str, run_operator: Callable[[], Any], *_tensors: torch.Tensor) -> Any:
        context.operator_name = name
        return run_operator()

    @staticmethod
    def backward(context: Any, *_gradients: torch.Tensor) -> NoReturn:
        raise_not_implemented(context.operator_name, "reverse mode")


def run_with_autograd(operator: Any, keyset: Any, *arguments: Any) -> Any:
    def run_operator() -> Any:
        with torch._C._AutoDispatchBelowAutograd():
            return operator.redispatch(keyset & torch._C._after_autograd_keyset, *arguments)

    name, tensors = str(operator.overloadpacket), find_tensors(arguments)
    if any(map(has_tangent, tensors)):
        raise_not_implemented(name, "forward mode")
    if not (torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)):
        return run_operator()
    if torch._C._are_functorch_transforms_active():  # torch.func cannot apply a Function inside a kernel
        raise_not_implemented(name, "reverse mode")
    return RaisingBackward.apply(name, run_operator, *tensors)


def register_autograd_kernels(operator: Any) -> torch.library.Library:
    """They take precedence over the kernel that custom_op registers, for as long as the library is referenced."""
    library = torch.library.Library(operator.namespace, "IMPL")
    for key in "AutogradCUDA", "AutogradCPU", "AutogradMeta":
        library.impl(operator, functools.partial(run_with_autograd, operator), key, with_keyset=True)
    return library
