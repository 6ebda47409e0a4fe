"""Where an export learns which words are common in the data, and which the pretrained models know."""

from contextlib import chdir
from pathlib import Path

from restyle.artifacts.disk import read_json
from restyle.config.params import load_params
from restyle.corpora.dataset import vocabulary_of
from restyle.corpora.preparing import load_dataset
from restyle.errors import RestyleError, warn
from restyle.nn.redaction import WordFilter
from restyle.rewriting.folder import WEIGHTS, WORD_ROWS, Manifest, WordRows, read_lexicon
from restyle.runtime.hub import from_pretrained
from restyle.sharing.origin import workspace_of
from restyle.sharing.words import ShareableWords
from restyle.text.languages import ENGLISH

# Public vocabularies, for a model of whose words nothing is known.
_ENGLISH_MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "facebook/bart-base", "google/flan-t5-small"]
_MULTILINGUAL_MODELS = [
    "sentence-transformers/distiluse-base-multilingual-cased-v2",
    "FacebookAI/xlm-roberta-base",
]


def shareable_words(model: Path, manifest: Manifest) -> WordFilter:
    record = WordRows(**read_json(model / WORD_ROWS)) if WORD_ROWS in manifest.files else None
    if record and record.is_export:
        return lambda word: True
    tokenizers = [str((model / name).parent) for name in manifest.files if _is_tokenizer(name)]
    workspace = workspace_of(model)
    with chdir(workspace or Path()):  # to which a pretrained model's path may be relative
        if not (record and record.rows):
            record = _counted_again() if workspace else None
        if record is None:
            warn(
                "this model's folder does not say how many rows have each word, and its workspace's data "
                "cannot be read. So the export keeps only words that pretrained models know, and may rewrite "
                "worse. To keep the common ones too, export it from its workspace, or train it again."
            )
            is_english = read_lexicon(model).language.code == ENGLISH.code
            record = WordRows({}, _ENGLISH_MODELS if is_english else _MULTILINGUAL_MODELS)
        pretrained: set[str] = set()
        for name in (*record.pretrained, *tokenizers):
            try:
                pretrained |= _words_of(name)
            except RestyleError as error:
                warn(f"the export keeps fewer words, and may rewrite worse: {error}")
    return ShareableWords(record.rows, pretrained)


def _is_tokenizer(name: str) -> bool:
    return name.startswith(f"{WEIGHTS}/") and name.endswith("/tokenizer_config.json")


def _counted_again() -> WordRows | None:
    """In the workspace, for a folder of an earlier release. The data may have changed, which is as safe."""
    try:
        params = load_params()
        dataset = load_dataset(params.data)
    except (RestyleError, OSError):
        return None
    vectors = [getattr(params.training_of(system), "vectors", None) for system in params.systems]
    vocabulary = vocabulary_of(dataset.train, dataset.word_rows())
    return WordRows.of(vocabulary.to_pydict(), [params.checker.vectors, *vectors])


def _words_of(name: str) -> set[str]:
    """Not the tokens that were added to it later, which may be from the user's data."""
    from transformers import AutoTokenizer

    tokenizer = from_pretrained(AutoTokenizer, name)
    tokens = tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()
    return {tokenizer.convert_tokens_to_string([token]).strip().lower() for token in tokens}
