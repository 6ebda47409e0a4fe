"""The policy for operator selection (section 4.3). N: operations, O: operators, and then a last Skip."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from restyle.models.pto.config import Config
from restyle.models.pto.model import WordGenerator
from restyle.models.pto.operations import Operation, Operator
from restyle.models.pto.rewards import policy_loss
from restyle.nn.batching import device_of


def fixed_odds(config: Config, places: Sequence[Operation], operators: Sequence[Operator]) -> Tensor:
    """[N, O]: `mix`, for the operators that are possible at each place. The last Skip is for when none is."""
    possible = [[place._replace(operator=operator).possible for operator in operators] for place in places]
    odds = torch.tensor(possible) * torch.tensor([config.mix.get(operator, 0.0) for operator in operators])
    return torch.cat([odds, odds.sum(1, keepdim=True) == 0], 1)


class LearnedSelection(nn.Module):
    """What the paper tried and rejected. It starts as the fixed policy, and only training uses it."""

    def __init__(self, config: Config, words: int, styles: int) -> None:
        super().__init__()
        self._config = config
        sizes = config.model_copy(update={"vocabulary": len(config.operators) + 1, "tied": False})
        self.network = WordGenerator(sizes, words, styles)
        nn.init.zeros_(self.network.output.weight)

    def forward(self, places: Sequence[Operation]) -> Tensor:
        """Log-probabilities [N, O]."""
        prior = fixed_odds(self._config, places, self._config.operators).log().to(device_of(self))
        return (self.network(places) + prior).log_softmax(1)

    def objective(self, operations: Sequence[Operation], rewards: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """Eq. 11's loss for these choices, against their mean reward, and each operator's probability."""
        operators, policy = self._config.operators, self(operations)
        columns = [(*operators, Operator.SKIP).index(operation.operator) for operation in operations]
        chosen = policy[range(len(operations)), columns].nan_to_num(neginf=0)  # a Skip that was forced
        shares = {f"share {operator}": policy[:, column].exp() for column, operator in enumerate(operators)}
        return policy_loss(rewards - rewards.mean(), chosen), shares
