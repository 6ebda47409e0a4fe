"""Whether TSST uses what it retrieves. Run it in a workspace, after `restyle run`.

For each TSST system: the share of its new words that are in a retrieved sentence and, on the bundled sample,
how often it gives a topic the right antonym. Both are of the dev and test sentences together.
"""

import argparse
from collections.abc import Sequence

import torch

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas import corpus
from restyle.config.params import load_params
from restyle.corpora.sample import ANTONYMS, STYLES
from restyle.errors import RestyleError, one_line_errors
from restyle.models.tsst.decode import load_editor
from restyle.text.tokens import words
from restyle.text.words import DEFAULT_STRENGTH, MAX_WORDS, Draft, Request, apply_edits


def read_requests(limit: int) -> tuple[list[str], list[Request]]:
    styles = read_table(layout.STYLES, corpus.STYLES)["style"].to_pylist()
    paths = (layout.DEV_CASES, layout.TEST_CASES)
    cases = [case for path in paths for case in read_table(path, corpus.CASES).to_pylist()]
    requests = [
        Request(source, (False,) * len(source), styles.index(case["style"]), styles.index(case["target"]))
        for case in cases[:: -(-len(cases) // limit)]
        if 0 < len(source := words(case["source"])) <= MAX_WORDS
    ]
    return styles, requests


def borrowed(drafts: Sequence[Draft]) -> list[bool]:
    """For each new word, whether a retrieved sentence has it."""
    return [
        any(f"[{word}]" in text.lower().replace("’", "'") for text in edit.evidence)
        for draft in drafts
        for edit in draft.edits
        for word in edit.new
        if any(map(str.isalpha, word))
    ]


def right_antonyms(styles: Sequence[str], requests: Sequence[Request], drafts: Sequence[Draft]) -> list[bool]:
    """For each topic that an input calls by its own adjective, whether the output has the opposite one."""
    results = []
    for request, draft in zip(requests, drafts, strict=True):
        if {"n't", "not", "never", "always"}.isdisjoint(request.words):  # these turn without an antonym
            output, side = apply_edits(request.words, draft.edits), STYLES.index(styles[request.source])
            results += [
                pair[1 - side] in output
                for topic, pair in ANTONYMS.items()
                if topic in request.words and pair[side] in request.words
            ]
    return results


def share(results: Sequence[bool]) -> str:
    return f"{sum(results) / len(results):.1%} of {len(results)}" if results else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="systems or variants (default: every trained TSST system)")
    parser.add_argument("--sentences", type=int, default=1000, help="at most this many")
    options = parser.parse_args()
    if options.sentences < 1:
        parser.error("--sentences must be at least 1")
    torch.set_num_threads(1)
    with one_line_errors():
        params = load_params()
        names = [
            name
            for name in options.names or params.systems
            if params.method_of(name) == "tsst" and (layout.WEIGHTS / params.system_of(name)).is_dir()
        ]
        if not names or len(names) < len(options.names):
            raise RestyleError("this needs trained TSST systems: name only those, after `restyle run`")
        styles, requests = read_requests(options.sentences)
        print(f"{'system':24}{'new words retrieved':>22}{'right antonym':>22}")
        for name in names:
            folder = layout.WEIGHTS / params.system_of(name)
            rewriter = load_editor(folder, params.decoding_of(name), torch.device("cpu"))
            drafts = rewriter.rewrite(requests, DEFAULT_STRENGTH)
            right = right_antonyms(styles, requests, drafts) if params.data.benchmark == "sample" else []
            print(f"{name:24}{share(borrowed(drafts)):>22}{share(right):>22}", flush=True)


if __name__ == "__main__":
    main()
