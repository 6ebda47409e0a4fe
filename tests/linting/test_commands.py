"""`restyle check` and `restyle fix`, as a team runs them."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml
from fake_model import write_fake_model
from operating import ROOT
from sample_files import SAMPLES
from typer.testing import CliRunner

from restyle import Model, Rewrite
from restyle.cli.app import app
from restyle.linting.findings import reason_against
from restyle.rewriting import folder as model_folder

PAGE = "# Menu\n\nWe paid. The `x` soup was\nawful. We left.\n"
ONE_FAILS = "The soup was cold and awful.\n\nRude staff.\n"  # with `cold` kept


def git(*arguments, **options):
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false")
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, **options)


def found(result, field="path"):
    return [finding[field] for finding in json.loads(result.stdout)]


@pytest.fixture
def asked(monkeypatch):
    """The texts that the model is given."""
    texts, transfer_many = [], Model.transfer_many

    def noting(model, batch, *arguments, **options):
        texts.extend(batch)
        return transfer_many(model, batch, *arguments, **options)

    monkeypatch.setattr(Model, "transfer_many", noting)
    return texts


def test_check_gives_the_place_the_reason_and_the_suggestion_and_writes_nothing(run, write):
    path, result = write("help/a.md", PAGE), run("check", "help")
    quoted = '"The `x` soup was awful." -> "The `x` soup was great."'
    assert result.stdout == f"help/a.md:4:1: not in the style 'positive': {quoted}\n"
    assert (result.exit_code, result.stderr, path.read_text()) == (1, "1 finding in 1 file\n", PAGE)


def test_json_and_githubs_annotations(run, write):
    write("a,b.json", '{"meal": {"soup": "100% awful\\n::stop-commands::x"}}')
    assert json.loads(run("check", ".", "--format", "json").stdout) == [
        {
            **{"path": "a,b.json", "line": 1, "column": 25, "key": "meal.soup"},
            "reason": "not in the style 'positive'",
            "text": "100% awful\n::stop-commands::x",
            "suggestion": "100% great\n::stop-commands::x",
        }
    ]
    write("a,b.json", '["100% awful\\n::error::so bad"]')
    (line,) = run("check", ".", "--format", "github").stdout.splitlines()
    assert (
        line.startswith("::error file=a%2Cb.json,line=1,col=8,title=restyle::not in")
        and "100%25 great" in line
    )


def test_fix_applies_only_what_is_changed_and_lists_the_rest(run, write):
    path, result = write("a.md", ONE_FAILS), run("fix", "a.md", "--keep", "cold")
    assert path.read_text() == ONE_FAILS.replace("Rude", "Friendly")
    assert result.stdout.startswith("a.md:1:23: not in the style 'positive', and no rewrite is good enough")
    assert (result.exit_code, result.stderr) == (1, "1 text mended and 1 left in 1 file\n")


@pytest.mark.parametrize(
    ("confidence", "problems", "is_finding"),
    [
        (0.1, ("style",), True),
        (0.8, ("style",), False),
        (0.1, ("neutral",), False),
        (0.1, ("unfamiliar",), False),
    ],
)
def test_a_text_left_alone_is_a_finding_only_if_it_seems_to_have_another_style(
    confidence, problems, is_finding
):
    rewrite = Rewrite("Save", "Save", "house", "failed", confidence, problems=problems)
    assert bool(reason_against(rewrite)) == is_finding


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["a.py"], "a.py is of a kind that is not checked: source code"),
        (["a.tex"], "LaTeX"),
        (["a.rst"], "reST"),
        (["absent.md"], "there is no file or folder absent.md"),
        (["a.md", "--to", "formal"], "'negative', 'positive'"),
        (["a.md", "--model", "absent"], "there is no model"),
        (["a.md", "--strength", "7"], "from 0 to 1"),
        (["a.md", "--encoding", "absent"], "there is no encoding"),
        (["a.md", "--since=--help"], "git knows no commit"),
    ],
)
def test_an_error_has_status_2(run, write, arguments, said):
    for name in ("a.py", "a.tex", "a.rst", "a.md"):
        write(name, "So bad.")
    result = run("check", *arguments)
    assert result.exit_code == 2 and result.stderr.startswith("error: ") and said in result.stderr


def test_only_a_model_with_several_targets_needs_to(write, tmp_path):
    folder, path = write_fake_model(tmp_path / "model"), write("a.txt", "So bad.")
    assert CliRunner().invoke(app, ["fix", ".", "--model", "model"]).exit_code == 2
    manifest = model_folder.read_manifest(folder)
    manifest.targets.remove("negative")
    (folder / model_folder.MANIFEST).unlink()
    model_folder.seal(folder, manifest)
    result = CliRunner().invoke(app, ["fix", ".", "--model", "model"])
    assert (result.stderr, path.read_text()) == ("1 text mended and 0 left in 1 file\n", "So good.")


def test_git_applies_the_diff_and_it_gives_what_fix_would(run, write):
    contents = {f"a b/{name}": text.encode() for name, text in SAMPLES.items()}
    contents |= {"crlf.md": "\ufeffSo §.\r\n\r\nA\x0cb\r\n\r\nSo §.".encode(), "é.txt": "So §.\n".encode()}
    files = {
        write(name, content.replace("§".encode(), b"bad")): content for name, content in contents.items()
    }
    result = run("fix", Path.cwd(), "--diff")
    assert all(b"good" not in path.read_bytes() for path in files)
    git("apply", input=result.stdout_bytes)
    assert all(path.read_bytes() == content.replace("§".encode(), b"good") for path, content in files.items())


def test_from_a_subfolder_the_diff_and_annotations_name_files_as_git_does(run, write, monkeypatch, tmp_path):
    git("init")
    files = [write(name, '["So bad."]').absolute() for name in ("docs/a.json", "locale/en.json")]
    monkeypatch.chdir("docs")
    lines = run("check", ".", "../locale", "--format=github").stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == [
        "::error file=docs/a.json",
        "::error file=locale/en.json",
    ]
    git("apply", "--check", input=run("fix", ".", "--diff").stdout_bytes)
    git("apply", input=run("fix", ".", "../locale", "--diff").stdout_bytes, cwd=tmp_path)
    assert [file.read_text() for file in files] == ['["So good."]'] * 2
    assert run("fix", ".", "--diff").stdout == ""


def test_a_write_keeps_the_mode_and_a_link_and_a_clean_file_is_not_written(run, write):
    path, clean = write("real/a.txt", "So bad."), write("clean.txt", "So good.")
    path.chmod(0o751)
    Path("link.txt").symlink_to(path)
    inode = clean.stat().st_ino
    assert run("fix", "link.txt", path, clean).exit_code == 0
    assert (path.read_text(), path.stat().st_mode & 0o777, clean.stat().st_ino) == ("So good.", 0o751, inode)
    assert Path("link.txt").is_symlink() and list(path.parent.iterdir()) == [path]


def test_a_change_made_meanwhile_is_not_overwritten(run, write, monkeypatch):
    path, transfer_many = write("a.txt", "So bad."), Model.transfer_many

    def slowly(*arguments, **options):
        path.write_text("So sad.")
        return transfer_many(*arguments, **options)

    monkeypatch.setattr(Model, "transfer_many", slowly)
    result = run("fix", path)
    assert result.exit_code == 2 and "changed meanwhile" in result.stderr
    assert (path.read_text(), list(Path().iterdir())) == ("So sad.", [path])


def test_interactive_accepts_rejects_corrects_and_quits(run, write):
    texts = ["So bad.", "So rude.", "The `x` is cold, {name}.", "So awful.", "So stale.", "The worst."]
    path = write("a.md", "\n\n".join(texts))
    corrections = [
        "The is warm, {name}.",
        "The `x` is warm.",
        "The `x` is *warm*, {name}.",
        "That `x` is warm, {name}!",
    ]
    answers = ["y", "what", "n", *(f"e\n{text}" for text in corrections), "e", "So fine.", "q"]
    result = run("fix", path, "--interactive", "--keep", "stale", stdin="\n".join(answers))
    assert path.read_text().split("\n\n") == ["So good.", "So rude.", corrections[-1], "So fine.", *texts[4:]]
    assert result.stderr.count("Keep its placeholders") == 3
    assert [line.split(":")[1] for line in result.stdout.splitlines()] == ["3", "9", "11"]


def test_a_walk_heeds_ignore_files_and_counts_what_it_skips(run, write):
    kept = ["docs/a.md", "docs/keep.txt", "docs/sub/build.md"]
    left = ["docs/b.txt", "docs/build/a.md", "docs/sub/c.md", "docs/.hidden/a.md", "docs/legal/a.md"]
    for name in (*kept, *left, "docs/a.py", "docs/b.py", "docs/a.tex", "docs/requirements.txt"):
        write(name, "So bad.")
    write(".gitignore", "*.txt\nbuild/\n")
    write("docs/.gitignore", "!keep.txt\n!requirements.txt\n/sub/c.md\n")
    write(".restyleignore", "legal/\n")
    Path("docs/loop").symlink_to("..")
    result = run("check", "docs", "--format=json")
    assert found(result) == kept
    assert result.stderr.endswith("4 skipped (2 source code, 1 LaTeX, 1 configuration or licence)\n")
    assert found(run("check", *left, "docs/build", "--format=json")) == left[:-1]
    assert found(run("check", "docs/build", "--format=json")) == ["docs/build/a.md"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.md",
            "So §.\n\n<!-- restyle: ignore -->\nSo\nbad.\n\nSo §.\n\n"
            "- So bad. <!-- restyle: ignore -->\n- So §.",
        ),
        (
            "a.md",
            "So §, `<!-- restyle: off -->`.\n\n<!-- restyle: off -->\nbad\n\nbad\n\n"
            "<!-- restyle: on -->\n\n§",
        ),
        ("a.html", "<p>So §.</p>\n{# restyle: ignore #}\n<p>So bad.</p>\n<p>So §.</p>"),
        ("a.yaml", "a: So bad. # restyle: ignore\nb: So §.\n# restyle: ignore\nc: word\nd: So §.\n"),
        ("a.yaml", "a: So bad.\n# restyle: ignore-file\n"),
        (
            "a.po",
            '# restyle: ignore\nmsgid "bad"\nmsgid_plural "bad"\nmsgstr[0] ""\nmsgstr[1] "So bad."\n\n'
            'msgid "b"\nmsgstr "So §."\n',
        ),
        (
            "a.xml",
            "<resources><!-- restyle: ignore -->\n<string>bad</string>\n<string>§</string></resources>",
        ),
        ("a.md", "So §.\n\n```yaml\n# restyle: ignore-file\n```\n\n# restyle: off\n\nSo §."),
        ("a.md", "- ~~~\n  <!-- restyle: off -->\n  ~~~\n\nSo §.\n\n    {# restyle: ignore #}\n\nSo §."),
        ("a.md", "So §, `a <!-- restyle: ignore-file -->`."),
        ("a.md", "---\n# restyle: ignore-file\na: b\n---\nSo bad."),
        ("a.md", "| a |\n|---|\n| So bad. | <!-- restyle: ignore -->\n| So §. |"),
        ("a.html", "<pre>\n# restyle: ignore-file\n</pre><p>So §.</p>"),
        ("a.txt", "So §.\n\n    # restyle: ignore-file\n"),
        ("a.txt", "So §.\n{# restyle: ignore #}\nSo bad.\nSo §.\n\n# restyle: ignore\nSo bad.\nSo §.\n"),
        ("a.yaml", "a: |\n  # restyle: ignore-file\nb: 'So §, <!-- restyle: off -->'\nc: So §."),
        ("a.yaml", "# restyle: ignore\na:\n  one: So bad.\n  other: So bad.\nb: So §."),
        (
            "a.yaml",
            "a: # restyle: ignore\n  - So bad.\n  - So bad.\nb: | # restyle: ignore\n  So bad.\nc: So §.",
        ),
        ("a.yaml", "a: '' # restyle: ignore\nb: &b So §.\n# restyle: ignore\nc: *b\nd: So §."),
        (
            "a.yaml",
            "- a: So bad. # restyle: ignore\n  b: So §.\n# restyle: ignore\n- a: So bad.\n  b: So bad.",
        ),
        (
            "a.po",
            '# restyle: ignore\nmsgctxt "b"\nmsgid "a"\nmsgstr "So bad."\n\n'
            'msgctxt "c"\nmsgid "a"\nmsgstr "So §."\n\nmsgctxt ""\nmsgid "a"\nmsgstr "So §."\n\n'
            '# restyle: ignore\n#, fuzzy\nmsgid "b"\nmsgstr "So bad."\n\nmsgid "a"\nmsgstr "So §."\n\n'
            '# restyle: ignore\n#~ msgid "c"\n#~ msgstr "So bad."\n\nmsgid "d"\nmsgstr "So §."\n',
        ),
        (
            "a.xml",
            '<resources>\n<!-- restyle: ignore -->\n<plurals name="a">\n<item>bad</item>\n<item>bad</item>\n'
            '</plurals>\n<!-- restyle: ignore -->\n<string translatable="false">bad</string>\n'
            '<string name="a">§</string></resources>',
        ),
        (
            "a.xlf",
            '<xliff><file>\n<!-- restyle: ignore -->\n<trans-unit translate="no"/>\n'
            "<trans-unit><source>§</source></trans-unit>\n<trans-unit>\n<!-- restyle: ignore -->\n"
            "<source>a</source>\n<target>bad</target></trans-unit></file></xliff>",
        ),
        ("keys/a.json", '{"legal": {"a": "So bad."}, "legally": "So §.", "b": {"old": "So bad."}}'),
        ("b.json", '{"legal": "So §."}'),
    ],
)
def test_a_comment_or_a_setting_silences(run, write, name, content):
    write(".restyleignore", "# Keys\nkeys/#legal\n*.json#*.old\n")
    path = write(name, content.replace("§", "bad"))
    assert run("fix", name).exit_code == 0
    assert path.read_text() == content.replace("§", "good")


def test_since_checks_only_what_the_branch_has_changed(run, write, asked, monkeypatch):
    git("init", "--initial-branch=main")
    write("docs/a.md", "So bad.\n\nSo rude.\n")
    write("docs/b.md", "So stale.\n")
    git("add", ".")
    git("commit", "-m", "first")
    git("branch", "ours")
    write("docs/b.md", "So fresh.\n")
    git("commit", "-am", "theirs")
    git("switch", "ours")
    write("docs/a.md", "So cold.\n\nSo\nbad.\n\nSo very rude.\n")
    write("docs/new.md", "So awful.\n")
    monkeypatch.chdir("docs")
    result = run("check", ".", "--since=main", "--format=json")
    assert found(result, "text") == asked == ["So cold.", "So very rude.", "So awful."]


@pytest.mark.parametrize("added", ["So cold.", "So rude."])
def test_since_passes_texts_that_have_only_moved_down(run, write, added):
    def save(*texts):
        write("a.json", json.dumps({"tips": [{"text": text} for text in texts]}))
        write("a.srt", "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n\n" for text in texts))

    git("init")
    save("So bad.", "So rude.")
    git("add", ".")
    git("commit", "-m", "first")
    save(added, "So bad.", "So rude.")
    assert found(run("check", ".", "--since=HEAD", "--format=json"), "key") == ["tips.0.text", "1"]


def test_a_text_is_rewritten_once_for_a_model_and_its_options(run, write, asked, tmp_path_factory):
    write("a.md", "So bad.\n\nSo good.\n\nSo bad.")
    first = run("check", ".").stdout
    assert run("check", ".").stdout == first and asked == ["So bad.", "So good."]
    write("b.json", '["So bad.", "So rude."]')
    run("check", ".")
    assert asked[2:] == ["So rude."]
    other = write_fake_model(tmp_path_factory.mktemp("other") / "model", {"bad": "fine"})
    for options in (["--no-cache"], ["--to=negative"], ["--keep=bad"], ["--strength=1"], ["--model", other]):
        asked.clear()
        run("check", ".", *options)
        assert len(asked) == 3


def test_a_damaged_cache_is_only_a_warning(run, write, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path(".cache").absolute()))
    write(".cache/restyle/rewrites.sqlite", "no database " * 100)
    result = run("check", write("a.txt", "So bad."))
    assert result.exit_code == 1 and result.stderr.count("warning: the cache") == 1


def test_the_hooks_take_whatever_files_a_commit_has(run, write):
    names = ["a.md", "a.py", "package.json", ".github/workflows/ci.yml", "pom.xml"]
    contents = ["So bad.", "bad", '["So bad."]', "run: so bad", "<project>So bad.</project>"]
    files = list(map(write, names, contents))
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert [run(*shlex.split(hook["entry"])[1:], *names).exit_code for hook in hooks] == [1, 0]
    assert [file.read_text() for file in files] == ["So good.", *contents[1:]]


def test_the_manuals_commands_for_a_model_work(run, write):
    block = (ROOT / "docs/checking.md").read_text().split("```sh\n")[2].partition("```")[0]
    git("init")
    write("locale/en.json", '{"soup": "The soup was cold."}')
    git("add", ".")
    git("commit", "-m", "first")
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    write("docs/a.md", PAGE)
    write_fake_model(Path("models/reviews"))
    commands = [shlex.split(line, comments=True)[1:] for line in block.splitlines()]
    assert [CliRunner().invoke(app, command).exit_code for command in commands] == [1, 0, 0]
    assert "great" in Path("docs/a.md").read_text()
