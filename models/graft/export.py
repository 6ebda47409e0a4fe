"""Graft without its sentences and their private words."""

from pathlib import Path

import torch

from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.limits import FEWEST_USES
from restyle.models.graft import files
from restyle.models.graft.content import joints
from restyle.models.graft.tally import Tally
from restyle.nn.lexicon import Lexicon
from restyle.nn.lexicon_files import read_lexicon, write_lexicon
from restyle.nn.redaction import Redaction, WordFilter
from restyle.nn.vocabulary import Vocabulary


def redact(folder: Path, is_shareable: WordFilter) -> None:
    lexicon = read_lexicon(folder)
    redaction = Redaction(lexicon.vocabulary.words, is_shareable)
    vectors, weights = map(redaction.of_rows, (lexicon.vectors, lexicon.weights))
    write_lexicon(folder, Lexicon(Vocabulary(redaction.words), vectors, weights, lexicon.counts))
    _redact_phrases(folder, redaction)
    for style in range(weights.shape[1]):
        if (sentences := folder / files.CONCORDANCE.format(style)).exists():
            tally = Tally.of(read_tensors(sentences)["text"].numpy(), joints(lexicon), FEWEST_USES)
            sentences.unlink()
            (folder / files.TEXTS.format(style)).unlink()
        else:
            tally = Tally.read(folder / files.TALLY.format(style))
        tally = tally.only(redaction.allows)
        tensors = {"keys": torch.from_numpy(tally.keys), "counts": torch.from_numpy(tally.counts).int()}
        write_tensors(folder / files.TALLY.format(style), tensors)


def _redact_phrases(folder: Path, redaction: Redaction) -> None:
    """Those that the editor can write."""
    description, tensors = read_json(folder / files.DESCRIPTION), read_tensors(folder / files.NETWORKS)
    kept = [index for index, phrase in enumerate(description["phrases"]) if redaction.allows(phrase)]
    tensors |= {name: tensors[name][kept] for name in ("editor.phrase.weight", "editor.phrase.bias")}
    tensors["editor.unsaid"] = tensors["editor.unsaid"][:, kept]
    write_tensors(folder / files.NETWORKS, tensors)
    phrases = [description["phrases"][index] for index in kept]
    write_json(folder / files.DESCRIPTION, description | {"phrases": phrases})
