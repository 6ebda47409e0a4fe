"""Rewards and policy gradients. N: operations, K: words sampled for each, S: styles."""

import torch
from torch import Tensor

from restyle.models.pto.config import ConfidenceReward, LanguageReward, PointerReward, Reward


def confidence_gain(before: Tensor, after: Tensor, targets: Tensor) -> Tensor:
    """p(s2|operated) - p(s2|source), [N, K], from probabilities [N, S] and [N, K, S] (Eq. 4)."""
    return (after - before[:, None]).take_along_dim(targets[:, None, None], 2).squeeze(2)


def confidence_reward(reward: ConfidenceReward, gain: Tensor, inserts: Tensor) -> Tensor:
    """Eq. 4 for the operators. `inserts` [N] is True for IF and IB."""
    return scaled(reward, gain) * torch.where(inserts, reward.inserts, 1.0)[:, None]


def pointer_reward(reward: PointerReward, gain: Tensor) -> Tensor:
    """Eq. 4 for the pointer, whose only reward it is."""
    return scaled(reward, gain.abs() if reward.absolute else gain)


def language_reward(reward: LanguageReward, forward: Tensor, backward: Tensor) -> Tensor:
    """Eq. 3, from the two language models' log-probabilities of the new word."""
    mean = ((forward + backward) / 2).exp() if reward.geometric else (forward.exp() + backward.exp()) / 2
    return scaled(reward, mean)


def reconstruction_reward(reward: Reward, loss: Tensor) -> Tensor:
    """Eq. 8."""
    return scaled(reward, -loss)


def advantages(rewards: Tensor) -> Tensor:
    """Each of [N, K] rewards less the mean of the others in its row. A lone sample keeps its reward."""
    samples = rewards.shape[1]
    return rewards - (rewards.sum(1, keepdim=True) - rewards) / max(samples - 1, 1)


def policy_loss(rewards: Tensor, log_probabilities: Tensor) -> Tensor:
    """A loss whose gradient is minus the policy gradient (Eq. 9 and 11)."""
    return -(rewards.detach() * log_probabilities).mean()


def scaled(reward: Reward, value: Tensor) -> Tensor:
    return reward.weight * (value - reward.baseline)
