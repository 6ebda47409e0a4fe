"""A `faithful` workspace on the sample's short sentences, with its shared networks trained."""

import contextlib

import pytest
import torch

from restyle.config.params import load_params
from restyle.nn.config import LanguageModelConfig
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained, train_classifier, train_language_model
from restyle.tasks import preprocess
from restyle.tasks.inputs import read_corpus
from restyle.workspace import creating


@pytest.fixture(scope="package")
def workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("faithful")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(creating, "initialise_repository", lambda root: None)
        creating.create_workspace(root, benchmark="sample", preset="faithful")
    return root


@pytest.fixture(scope="package")
def params(workspace):
    return load_params(workspace / "params.yaml")


@pytest.fixture(scope="package")
def corpus(workspace, params):
    with contextlib.chdir(workspace):
        preprocess.run(params.model_copy(update={"data": params.data.model_copy(update={"length_limit": 7})}))
        return read_corpus()


@pytest.fixture(scope="package")
def pretrained(params, corpus):
    torch.set_num_threads(1)
    networks = Pretrained(params.pretrain, len(corpus.vocabulary), 2, dict(params.pretrain))
    for (name, config), (place, _) in zip(params.pretrain, [*networks.named_children()], strict=True):
        if isinstance(config, LanguageModelConfig):
            setattr(networks, place, train_language_model(config, corpus, Run(), backward=name == "backward"))
        else:
            setattr(networks, place, train_classifier(config, corpus, Run()))
    return networks.eval().requires_grad_(False)
