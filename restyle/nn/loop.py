"""The one training loop. Each step is seeded by its number, so a resumed run equals an unbroken one."""

import json
import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from restyle.errors import RestyleError
from restyle.settings import Budget

T = TypeVar("T")
State = dict[str, Tensor]

_POINTS_ON_A_CURVE = 40


class Run:
    """A training run's surroundings. This one shows and stores nothing; a stage passes one that does."""

    def __init__(self, seed: int = 0, device: torch.device | str = "cpu") -> None:
        self.seed, self.device = seed, torch.device(device)
        self.curves: list[dict[str, Any]] = []

    def track(self, items: Iterable[T], label: str, total: int) -> Iterator[T]:
        return iter(items)

    def restore(self, phase: str) -> State | None:
        """The last checkpoint of a phase, if an earlier attempt left one."""
        return None

    def save(self, phase: str, state: State) -> None:
        pass

    def checkpoint_due(self) -> bool:
        return False

    def log(self, phase: str, step: int, values: Mapping[str, float]) -> None:
        self.curves += [{"phase": phase, "step": step, "metric": k, "value": v} for k, v in values.items()]

    def seed_for(self, *names: str | int) -> int:
        return zlib.crc32(repr((self.seed, *names)).encode())

    def map_batches(
        self, phase: str, items: Sequence[T], size: int, compute: Callable[[Sequence[T], int], list[Any]]
    ) -> Iterator[Any]:
        """The results of `compute(batch, seed)`, as JSON reads them back. A resumed run repeats no batch."""
        starts = range(0, len(items), size)
        for start in self.track(starts, phase, len(starts)):
            label = f"{phase} from {start}"
            if (state := self.restore(label)) is None:
                torch.manual_seed(seed := self.seed_for(label))
                results = json.dumps(compute(items[start : start + size], seed)).encode()
                state = {"results": torch.frombuffer(bytearray(results), dtype=torch.uint8)}
                self.save(label, state)
            yield from json.loads(state["results"].numpy().tobytes())


def fit(
    run: Run,
    phase: str,
    steps: int,
    update: Callable[[int], Mapping[str, float]],
    *,
    module: nn.Module,
    optimisers: Sequence[Optimizer],
) -> None:
    """Call `update(step)` for each step and log what it returns. Leaves `module` in evaluation mode.

    All that lasts from one step to the next must be in `module` (as parameters or buffers) or `optimisers`.
    """
    first = 0
    if (state := run.restore(phase)) is not None:
        first = _load_state(state, module, optimisers)
    interval = max(1, steps // _POINTS_ON_A_CURVE)
    recent = defaultdict(list)
    module.train()
    for step in run.track(range(first, steps), phase, steps - first):
        torch.manual_seed(run.seed_for(phase, step))
        for name, value in update(step).items():
            if not math.isfinite(value):
                raise RestyleError(f"{phase}: {name} is {value} at step {step}; lower the learning rate")
            recent[name].append(value)
        done = step + 1
        if done % interval == 0 or done == steps:
            run.log(phase, done, {name: sum(values) / len(values) for name, values in recent.items()})
            recent.clear()
        if done == steps or run.checkpoint_due():
            run.save(phase, _state(done, module, optimisers))
    module.eval()


def minimise(
    run: Run,
    phase: str,
    module: nn.Module,
    budget: Budget,
    examples: int,
    losses: Callable[[int], Mapping[str, Tensor]],
) -> None:
    """The common case of `fit`: Adam on the sum of `losses(step)`, with warm-up and linear decay."""
    steps = budget.steps_for(examples)
    optimiser = adam(module.parameters())

    def update(step: int) -> dict[str, float]:
        named = losses(step)
        descend(
            optimiser, torch.stack(list(named.values())).sum(), budget.rate * warm_then_decay(step, steps)
        )
        return {name: loss.item() for name, loss in named.items()}

    fit(run, phase, steps, update, module=module, optimisers=[optimiser])


def adam(parameters: Iterable[nn.Parameter], beta1: float = 0.9) -> Optimizer:
    return torch.optim.Adam([p for p in parameters if p.requires_grad], betas=(beta1, 0.999), fused=True)


def warm_then_decay(step: int, steps: int) -> float:
    """The share of the full learning rate: up over the first twentieth of the steps, then down to nothing."""
    return min((step + 1) / max(1, steps // 20), 1 - step / steps)


def descend(optimiser: Optimizer, loss: Tensor, rate: float, clip: float = 3.0) -> None:
    """One clipped gradient step."""
    optimiser.zero_grad()
    loss.backward()
    apply_gradients(optimiser, rate, clip)


def apply_gradients(optimiser: Optimizer, rate: float, clip: float = 3.0) -> None:
    for group in optimiser.param_groups:
        group["lr"] = rate
        nn.utils.clip_grad_norm_(group["params"], clip)
    optimiser.step()


def _state(step: int, module: nn.Module, optimisers: Sequence[Optimizer]) -> State:
    state = {"step": torch.tensor(step)} | {f"module/{k}": v for k, v in module.state_dict().items()}
    for number, optimiser in enumerate(optimisers):
        for index, moments in optimiser.state_dict()["state"].items():
            state |= {f"optimiser{number}/{index}/{name}": value for name, value in moments.items()}
    return state


def _load_state(state: State, module: nn.Module, optimisers: Sequence[Optimizer]) -> int:
    module.load_state_dict(section(state, "module/"))
    for number, optimiser in enumerate(optimisers):
        moments: dict[int, State] = defaultdict(dict)
        for key, value in section(state, f"optimiser{number}/").items():
            index, name = key.split("/")
            moments[int(index)][name] = value
        optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})
    return int(state["step"])


def section(state: State, prefix: str) -> State:
    return {key.removeprefix(prefix): value for key, value in state.items() if key.startswith(prefix)}
