"""Rewriting speed against a baseline, and each stage's peak memory. Run it in a workspace.

Machines differ, so speed is a ratio within one run. The baseline is about the smallest pretrained rewriter
that one could use instead: greedy, in batches of like length, and made to write as many tokens as it read.
A recast model is also timed a sentence at a time, against greedy `generate` on its own weights.
"""

import argparse
import gc
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

import restyle
from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import CASES
from restyle.errors import RestyleError, one_line_errors
from restyle.metrics.surprisal import as_prose
from restyle.models.recast import files
from restyle.models.recast.prompting import Encoder
from restyle.rewriting.folder import WEIGHTS, read_manifest
from restyle.runtime.hub import from_pretrained

BASELINE = "google/flan-t5-small"
BASELINE_BATCH = 64
SINGLES = 60
MEGABYTES = {"teacher": 8000, "train-recast": 6000, "transfer-recast": 2000}
MEGABYTES_OF_OTHERS = 4000

Case = dict[str, str]
Work = Callable[[Sequence[Case]], None]


def baseline(name: str) -> Work:
    tokenizer, model = from_pretrained(AutoTokenizer, name), from_pretrained(AutoModelForSeq2SeqLM, name)

    def work(cases: Sequence[Case]) -> None:
        encoded = sorted(tokenizer([case["source"] for case in cases])["input_ids"], key=len)
        for first in range(0, len(encoded), BASELINE_BATCH):
            rows = encoded[first : first + BASELINE_BATCH]
            length = round(sum(map(len, rows)) / len(rows))  # not the longest, which would flatter us
            batch = tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            written = model.generate(**batch, do_sample=False, min_new_tokens=length, max_new_tokens=length)
            tokenizer.batch_decode(written, skip_special_tokens=True)

    return work


def generating(name: str) -> Work:
    folder = layout.MODELS / name
    path, styles = str(files.network_in(folder / WEIGHTS)), read_manifest(folder).styles
    network = from_pretrained(AutoModelForCausalLM, path, dtype="float32")
    encoder = Encoder(from_pretrained(AutoTokenizer, path), templates_of(name))

    def work(cases: Sequence[Case]) -> None:
        (case,) = cases
        (source,), target = encoder.bare([as_prose(case["source"])]), styles.index(case["target"])
        ids = torch.tensor([encoder.prompts[target] + encoder.start(source, target)])
        longest = 3 * len(source) // 2 + 12
        written = network.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=longest)
        encoder.text(written[0, ids.shape[1] :].tolist())

    return work


def templates_of(name: str) -> list[str]:
    """A recast of format 2 has none."""
    return read_json(layout.MODELS / name / WEIGHTS / files.SETTINGS).get("templates", [])


def singly(work: Work) -> Work:
    def each(cases: Sequence[Case]) -> None:
        for case in cases:
            work([case])

    return each


def ours(model: restyle.Model) -> Work:
    def work(cases: Sequence[Case]) -> None:
        texts = defaultdict(list)
        for case in cases:
            texts[case["target"]].append(case["source"])
        for target, sources in texts.items():
            model.transfer_many(sources, to=target)

    return work


def sentences_per_cpu_second(work: Work, cases: Sequence[Case]) -> float:
    for case in {case["target"]: case for case in cases}.values():  # a first call is slower than the rest
        work([case])
    gc.collect()  # of what loading left, which is no part of rewriting
    start = time.process_time()
    work(cases)
    return len(cases) / (time.process_time() - start)


def print_speeds(names: Sequence[str], baseline_name: str, sentences: int) -> None:
    cases = read_table(layout.DEV_CASES, CASES).to_pylist()
    count = min(sentences, len(cases))
    cases = [cases[n * len(cases) // count] for n in range(count)]
    print(f"{f'{count} dev sentences, one thread':32}{'per CPU-second':>16}{'ratio':>8}")
    unit = sentences_per_cpu_second(baseline(baseline_name), cases)
    print(f"{baseline_name:32}{unit:16.1f}{1:8.1f}", flush=True)
    for name in names:
        model = restyle.load(layout.MODELS / name)
        speed = sentences_per_cpu_second(ours(model), cases)
        print(f"{name:32}{speed:16.1f}{speed / unit:8.1f}", flush=True)
        if model.method == "recast" and templates_of(name):
            print_singles(name, cases[:: -(-count // SINGLES)])


def print_singles(name: str, cases: Sequence[Case]) -> None:
    speed = sentences_per_cpu_second(singly(ours(restyle.load(layout.MODELS / name))), cases)
    print(f"{'  one at a time':32}{speed:16.1f}")
    plain = sentences_per_cpu_second(singly(generating(name)), cases)
    print(f"{'  generate, greedy':32}{plain:16.1f}  we take {plain / speed:.2f} of its time")


def print_memory() -> None:
    print(f"\n{'stage':32}{'peak MB':>16}{'limit':>8}")
    for path in sorted(layout.COSTS.glob("*.json")):
        peak, limit = read_json(path)["peak_megabytes"], MEGABYTES.get(path.stem, MEGABYTES_OF_OTHERS)
        print(f"{path.stem:32}{peak:16}{limit:8}  {'within' if peak <= limit else 'OVER'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help=f"names in {layout.MODELS} (default: all)")
    parser.add_argument("--sentences", type=int, default=512)
    parser.add_argument("--baseline", default=BASELINE, help="a name on the model hub, or a local folder")
    options = parser.parse_args()
    if options.sentences < 1:
        parser.error("--sentences must be at least 1")
    torch.set_num_threads(1)
    with one_line_errors():
        names = options.models or sorted(path.name for path in layout.MODELS.glob("[!.]*"))
        if not names or not layout.DEV_CASES.exists():
            raise RestyleError("no trained models here: run this in a workspace, after `restyle run`")
        print_speeds(names, options.baseline, options.sentences)
        print_memory()


if __name__ == "__main__":
    main()
