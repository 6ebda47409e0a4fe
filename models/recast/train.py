"""Recast's training: fine-tuning on the pairs, and calibration on some that are held out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.schemas.pairs import USER, Pair, both_ways, read_pairs, write_pairs
from restyle.distillation.spec import read_teacher_spec
from restyle.errors import RestyleError
from restyle.models.recast import files
from restyle.models.recast.calibration import calibrated, held_out
from restyle.models.recast.config import Config
from restyle.models.recast.data import Example, Examples, finest_of, shortlist_of, weighted, with_unchanged
from restyle.models.recast.fine_tune import fine_tune
from restyle.models.recast.likelihood import Likelihood
from restyle.models.recast.lora import adapt, merge_into
from restyle.models.recast.model import Student, load_network, load_tokenizer
from restyle.models.recast.prompting import Encoder, template_for
from restyle.nn.causal.decoder import Decoder
from restyle.nn.causal.shortlist import Shortlist
from restyle.nn.corpus import Corpus
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.nn.quantization import fastest_format
from restyle.rewriting.folder import read_guide, write_profiles
from restyle.rewriting.sentences.files import MASKER, write_files
from restyle.rewriting.sentences.masking import Masker

_NEEDS = layout.NEEDS / "recast"


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    pairs = [pair for pair in read_pairs(_NEEDS / layout.PAIRS.name) if pair.kept]
    directed = both_ways(pairs, corpus.targets)
    if missing := set(corpus.targets) - {pair.target for pair in directed if pair.source != pair.output}:
        raise RestyleError(
            f"recast has no pair to learn {min(missing)!r} from; {layout.PAIRS} says why each was dropped. "
            "Give it pairs, or teacher.examples and teacher.describe, or leave that style out of data.to."
        )
    given = sum(pair.origin == USER for pair in pairs)
    profiles = write_files(corpus, _NEEDS, folder, directed, given)
    student, tokenizer = Student.of(load_network(config.base), run.device), load_tokenizer(config.base)
    templates = [template_for(tokenizer, description) for description in _descriptions(corpus.styles)]
    encoder, seed = Encoder(tokenizer, templates), run.seed_for("examples")
    make = Examples(corpus.styles, Masker.from_dict(read_json(folder / MASKER)), encoder, seed)

    held = dict.fromkeys(held_out(pairs) if profiles else ())
    learnt = [pair for pair in pairs if pair not in held]
    examples, finest = (
        make.of(with_unchanged(weighted(chosen), config.unchanged, seed))
        for chosen in (both_ways(learnt, corpus.targets), finest_of(learnt, corpus.targets))
    )
    if not examples:
        raise RestyleError("recast has no pair that is short enough to learn from")
    shortlist = shortlist_of([*examples, *finest], encoder, config.general_tokens)

    torch.manual_seed(run.seed_for("adapters"))
    adapters = adapt(student.network, config.rank, fastest_format(run.device))
    fine_tune(Likelihood(student, shortlist, run.device), adapters, examples, finest, config.budget, run)
    if profiles:
        head = Shortlist(student.output_layer, shortlist, int8=False)
        for style, profile in profiles.items():
            prompt = encoder.prompts[corpus.styles.index(style)]
            decoder = Decoder(student.network, prompt, [encoder.stop], run.device, shortlist=head)
            profiles[style] = calibrated(profile, decoder, *_copies(both_ways(held, [style]), make))
        write_profiles(folder, profiles)

    _save(student, tokenizer, config.base, folder / files.NETWORK)
    write_pairs(folder / files.PAIRS, pairs)
    write_json(folder / files.SETTINGS, {"templates": templates, "shortlist": shortlist})


def _copies(pairs: Sequence[Pair], make: Examples) -> tuple[list[Example], list[Example]]:
    """Replies that repeat the pairs' outputs, and the sources that they change."""
    outputs = [pair._replace(source=pair.output) for pair in pairs]
    sources = [pair._replace(output=pair.source) for pair in pairs if pair.source != pair.output]
    return make.of(outputs), make.of(sources)


def _descriptions(styles: Sequence[str]) -> list[str]:
    """As the teacher is told them."""
    prompts = read_teacher_spec(_NEEDS / layout.PROMPTS.name).prompts
    told = {target: prompt.description for (_, target), prompt in prompts.items()}
    told |= {guide.name: guide.description} if (guide := read_guide(_NEEDS)) else {}
    return [told.get(style, style) for style in styles]


def _save(student: Student, tokenizer: Any, base: str, folder: Path) -> None:
    """In float16, since bfloat16 would round away much of what was learnt."""
    from transformers import GenerationConfig

    plain = load_network(base, "float16")
    merge_into(plain, student.network)
    ends = dict.fromkeys(("eos_token_id", "pad_token_id"), tokenizer.eos_token_id)
    plain.generation_config = GenerationConfig(**ends)  # the base's may sample, or penalise a copy
    plain.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
