"""Train one shared network: `forward`, `backward`, `classifier` or `stop`."""

from restyle.artifacts import layout
from restyle.artifacts.tensors import write_tensors
from restyle.config.params import Params
from restyle.nn.config import LanguageModelConfig
from restyle.nn.pretraining import train_classifier, train_language_model
from restyle.tasks.inputs import CORPUS_FILES, read_corpus
from restyle.tasks.resumable import resumable


def run(params: Params, name: str) -> None:
    config, corpus = getattr(params.pretrain, name), read_corpus()
    with resumable(f"pretrain-{name}", params, config, CORPUS_FILES) as training:
        if isinstance(config, LanguageModelConfig):
            network = train_language_model(config, corpus, training, backward=name == "backward")
        else:
            network = train_classifier(config, corpus, training)
        write_tensors(layout.PRETRAINED / f"{name}.safetensors", network.state_dict())
