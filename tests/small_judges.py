"""Quick pretrained judges, for tests that pass through the evaluation and are about something else."""

from operating import built_once

BERT, GPT2 = "google/bert_uncased_L-2_H-128_A-2", "distilbert/distilgpt2"


def small_judges(tmp_path_factory):
    """Changes to the settings. Under `keeps: topic`, `usable` still means something; `joint` never does."""
    folder = built_once(tmp_path_factory, "judges", _save)
    models = {"fluency": GPT2, "words": BERT} | {
        name: str(folder / name) for name in ("similarity", "entailment")
    }
    return {"evaluation.models": models, "evaluation.fluency_model": str(folder / "joint")}


def _save(folder):
    import torch
    from transformers import (
        AutoTokenizer,
        BertConfig,
        BertForSequenceClassification,
        GPT2Config,
        GPT2LMHeadModel,
    )

    from restyle.runtime.hub import from_pretrained

    def classifier(*labels):
        sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
        names = {
            "id2label": dict(enumerate(labels)),
            "label2id": {label: n for n, label in enumerate(labels)},
        }
        return BertForSequenceClassification(BertConfig(**sizes, **names))

    torch.manual_seed(0)
    for name, model, tokenizer in [
        ("joint", GPT2LMHeadModel(GPT2Config(n_embd=8, n_layer=1, n_head=1)), GPT2),
        ("similarity", classifier("similarity"), BERT),
        ("entailment", classifier("contradiction", "entailment", "neutral"), BERT),
    ]:
        model.save_pretrained(folder / name)
        from_pretrained(AutoTokenizer, tokenizer).save_pretrained(folder / name)
