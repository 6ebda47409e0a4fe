"""Rewriting speed against a baseline, and each stage's peak memory. Run it in a workspace.

Machines differ, so speed is a ratio within one run. The baseline is about the smallest pretrained rewriter
that one could use instead: greedy, in batches of like length, and made to write as many tokens as it read.
"""

import argparse
import gc
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import restyle
from restyle.errors import RestyleError, one_line_errors
from restyle.runtime.hub import from_pretrained
from restyle.storage.disk import read_json
from restyle.storage.parquet import read_table
from restyle.workspace import layout
from restyle.workspace.schemas.corpus import CASES

BASELINE = "google/flan-t5-small"
BASELINE_BATCH = 64
MEMORY_LIMIT_MEGABYTES = 4000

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


def ours(name: str) -> Work:
    model = restyle.load(layout.MODELS / name)

    def work(cases: Sequence[Case]) -> None:
        texts = defaultdict(list)
        for case in cases:
            texts[case["target"]].append(case["source"])
        for target, sources in texts.items():
            model.transfer_many(sources, to=target)

    return work


def sentences_per_cpu_second(work: Work, cases: Sequence[Case]) -> float:
    work([case | {"source": "A first call is slower than the rest."} for case in cases[:1]])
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
        speed = sentences_per_cpu_second(ours(name), cases)
        print(f"{name:32}{speed:16.1f}{speed / unit:8.1f}", flush=True)


def print_memory() -> None:
    print(f"\n{'stage':32}{'peak MB':>16}  limit {MEMORY_LIMIT_MEGABYTES}")
    for path in sorted(layout.COSTS.glob("*.json")):
        peak = read_json(path)["peak_megabytes"]
        print(f"{path.stem:32}{peak:16}  {'within' if peak <= MEMORY_LIMIT_MEGABYTES else 'OVER'}")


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
