"""The manual is true: its blocks run, its links lead somewhere, and the files and settings that it names exist.

Each page runs from top to bottom in a folder of stand-ins. Generating runs as written, with the bundled model.
Preparing, training and evaluating are checked as written and then run small. Nothing is installed or downloaded.
"""

import argparse
import functools
import importlib.util
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np
import pytest
import typer
from helpers import ROOT, need
from markdown_it import MarkdownIt
from served import served, sideways_photo
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import textfield3d
from textfield3d.cli import app
from textfield3d.data.loose_prompts import read_loose_prompts
from textfield3d.evaluation.evaluate import MEASURES, PROBES
from textfield3d.evaluation.judges import DEFAULT_FEATURES, DEFAULT_JUDGE
from textfield3d.model.encoder import DEFAULT_ENCODER
from textfield3d.pipeline.prompts import read_prompts
from textfield3d.training.presets import PRESETS
from textfield3d.training.settings import STAGES, Settings, resolve_settings

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "src/textfield3d/bundled/README.md"]
COMMANDS = typer.main.get_command(app).commands
LIMITS = [
    PRESETS["tiny"],
    tomllib.loads((ROOT / "tests/data/smallest.toml").read_text("utf-8")),
    {stage: {"steps": 2} for stage in STAGES},
    {"data": {"views": 2, "encoder_size": 32, "wordings": 2}, "fit": {"compile": False}, "bind": {"pictures": 6}},
]
# These snippets need Blender or a stand-in for a download, and the tests that have those run them.
RUN_ELSEWHERE = {"import bpy": "test_folders.py", "import objaverse": "test_paper_data.py"}

each_page = pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.relative_to(ROOT).as_posix())


class Block(NamedTuple):
    language: str
    text: str
    above: str  # the page up to here


class ParsedError(Exception):
    """Stops a script once it has accepted its arguments."""


def tokens(text):
    return MarkdownIt().enable("table").parse(text)


def blocks(text):
    code = (token for token in tokens(text) if token.type in ("fence", "code_block"))
    return [Block(token.info, token.content, "\n".join(text.splitlines()[: token.map[0]])) for token in code]


def spans(page):
    return [span for token in tokens(page.read_text("utf-8")) for span in token.children or ()]


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page.read_text("utf-8"))
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def capped(values, limits):
    """A zero stays zero, so a run keeps the stages, terms and data that it was written with."""
    if isinstance(values, dict):
        return {name: capped(value, limits[name]) if name in limits else value for name, value in values.items()}
    return values and min(values, limits)


def small_settings(*arguments):
    return Settings.model_validate(functools.reduce(capped, LIMITS, resolve_settings(*arguments).model_dump()))


def blank_sheet(*_):
    return np.zeros((1, 1, 3), np.uint8)


class Reader:
    """Follows a page. `language_X` checks a block in the language X, and `program_X` a command that starts with X."""

    def __init__(self, request, stack):
        self.fixture, self.stack, self.names = request.getfixturevalue, stack, {}
        self.patch = self.fixture("monkeypatch")

    def follow(self, text):
        # A table is shown after the command that reads it.
        for block in sorted(blocks(text), key=lambda block: block.language != "csv"):
            self.way("language", block.language)(block)

    def way(self, kind, name):
        assert hasattr(self, f"{kind}_{name}"), f"there is no way to check the {kind} {name!r}"
        return getattr(self, f"{kind}_{name}")

    def language_sh(self, block):
        for line in block.text.replace("\\\n", " ").splitlines():
            if words := shlex.split(line, comments=True):
                print("$", line)
                assert not {"|", "&&", ";", ">", "&"} & {*words}, "there is no way to check a compound command"
                self.way("program", words[0])(*words[1:])

    def language_python(self, block):
        code = compile(block.text, "<the page's snippet>", "exec")
        if test := next((test for line, test in RUN_ELSEWHERE.items() if line in block.text), None):
            assert "```python" not in block.above, f"{test} runs only a page's first snippet"
        elif "import pybullet" in block.text and not importlib.util.find_spec("pybullet"):  # No extra installs it.
            assert Path(re.search(r'loadURDF\("(.+?)"', block.text)[1]).is_file()
        else:
            exec(code, self.names)

    def language_csv(self, block):
        """It is the table that the page named last."""
        path = Path(re.findall(r"[\w-]+\.csv", block.above)[-1])
        path.write_text(block.text, "utf-8")
        read = read_loose_prompts if block.text.startswith("prompt,like") else read_prompts
        assert len(read(path)) == len(block.text.splitlines()) - 1

    def language_toml(self, block):
        Path("settings.toml").write_text(block.text, "utf-8")
        assert resolve_settings("laptop", [Path("settings.toml")]) != Settings()

    def language_text(self, block):
        """The nearest names can change places with the encoder's precision, so they are not compared."""
        shown = re.fullmatch(r"warning: ('(.+)' .+: ).+\n", block.text)
        assert shown, "there is no way to check this output"
        with pytest.warns(textfield3d.UnfamiliarPromptWarning, match=re.escape(shown[1])):
            self.fixture("model").generate(shown[2], seed=0, faces=200, texture_size=64)

    def program_textfield3d(self, command, *words):
        words = [word.replace("~/", "home/") for word in words]
        options = argparse.Namespace(**COMMANDS[command].make_context(command, list(words)).params)
        with self.patch.context() as patch:
            if command in ("prepare", "train", "evaluate"):
                patch.setattr("textfield3d.model.store.BUNDLED", self.fixture("tiny_model"))
                patch.setattr("textfield3d.training.settings.resolve_settings", small_settings)
                # Drawing what untrained weights make would take longer than all the rest.
                patch.setattr("textfield3d.training.trainer.Trainer._sheet", blank_sheet)
                patch.setattr("textfield3d.training.train.comparison_sheet", blank_sheet)
            self.way("command", command)(options, *words)

    def run(self, command, options, *words):
        """Of an option that is given twice, the last counts."""
        assert not app([command, *map(str, words), "--device", "cpu"], standalone_mode=False)
        return Path(options.output or ".")

    def command_generate(self, options, *words):
        output = self.run("generate", options, "--seed", 0, *words)
        assert output.is_file() or any(output.iterdir())

    def command_prepare(self, options, *words):
        Path(options.output).unlink(missing_ok=True)  # It may have the name of the stand-in.
        assert (self.run("prepare", options, *words, "--encoder", self.fixture("clip")) / "dataset.json").is_file()

    def command_train(self, options, *words):
        shutil.rmtree(options.output, ignore_errors=True)  # A page may show several ways to make one model.
        brief = ("--minutes", 0.001) if options.minutes else ()
        output = self.run("train", options, *words, *brief, "--encoder", self.fixture("clip"))
        assert options.dry_run or (output / "model.json").is_file()

    def command_evaluate(self, options, *words):
        """The other measures make hundreds of files, or need further networks."""
        assert {*(options.measures or "r-precision").split(",")} <= {*MEASURES, *PROBES}
        assert not options.prompts or read_prompts(Path(options.prompts))
        few = "--prompts", "prompts.txt", "--seeds", 1, "--measures", "r-precision"
        assert (self.run("evaluate", options, *words, *few) / "report.html").is_file()

    def command_serve(self, options, *_):
        """The page's port may be taken and its host public, so `curl` gets a server on a free port of loopback."""
        assert options.host == "127.0.0.1" or options.token
        self.port = options.port

    @functools.cached_property
    def server(self):
        return urlsplit(self.stack.enter_context(served(self.fixture("model")))).netloc

    def program_curl(self, *words):
        need("curl")
        assert any(f"localhost:{self.port}/" in word for word in words)
        only_ours = "--disable", "--noproxy", "*", "--connect-to", f"::{self.server}"
        subprocess.run(["curl", *only_ours, "--fail", "--no-progress-meter", *words], check=True)

    def program_export(self, assignment, *_):
        name, _, value = assignment.partition("=")
        if name != "HF_HOME":  # The hub's client reads that one.
            assert name in {option.envvar for command in COMMANDS.values() for option in command.params}
            self.patch.setenv(name, value)

    def program_torchrun(self, *words):
        from torch.distributed.run import parse_args

        self.launch(parse_args([re.sub(r"\$\w+", "0", word) for word in words]))

    def program_accelerate(self, command, *words):
        from accelerate.commands.launch import launch_command_parser

        assert command == "launch"
        self.launch(launch_command_parser().parse_args(words))

    def launch(self, options):
        """In this one process. test_distributed.py starts several."""
        assert options.module and options.training_script == "textfield3d"
        self.program_textfield3d(*options.training_script_args)

    def program_python(self, *words):
        """The scripts take minutes or hours, so each is stopped once it has parsed its arguments."""
        script, *arguments = (f"{words[1]}/__main__.py", *words[2:]) if words[0] == "-m" else words
        assert ".parse_args()" in (ROOT / script).read_text("utf-8"), f"there is no way to stop {script}"
        parse = argparse.ArgumentParser.parse_args

        def parse_and_stop(parser):
            raise ParsedError(parse(parser, arguments))

        with self.patch.context() as patch, pytest.raises(ParsedError):
            patch.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
            patch.setattr(sys, "path", [str((ROOT / script).parent), *sys.path])
            runpy.run_path(str(ROOT / script), run_name="__main__")

    def program_tensorboard(self, option, folder):
        assert option == "--logdir"
        assert EventAccumulator(folder).Reload().Tags()["scalars"]

    def program_make(self, *targets):
        need("make")
        subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, check=True)

    def program_pip(self, command, target):
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
        assert command == "install" and re.fullmatch(r"\.(\[.+\])?", target)
        assert {*re.findall(r"\w+", target)} <= extras.keys()

    def program_hf(self, command, name):
        used = DEFAULT_ENCODER, PRESETS["paper"]["encoder"], Settings().data.captioner, DEFAULT_JUDGE, DEFAULT_FEATURES
        assert command == "download" and name in used


@pytest.fixture(scope="module")
def photo(model):
    return sideways_photo(model)


@pytest.fixture
def reader(request, model, photo, assets, paper_dataset, tiny_model, tmp_path, monkeypatch):
    """In a folder with the inputs that the pages take for granted."""
    monkeypatch.chdir(tmp_path)
    for name in ("configs", "docs"):
        shutil.copytree(ROOT / name, name)
    for name in ("my-assets", "assets", "corpus", "home/.objaverse/hf-objaverse-v1/glbs"):
        shutil.copytree(assets, name)
    for name, folder in {"dataset": paper_dataset, "text-model": tiny_model, "laptop-model": tiny_model}.items():
        os.symlink(folder, name)
    Path("photo.jpg").write_bytes(photo)
    Path("prompts.txt").write_text("a barrel\na chair\n")
    Path("corpus/prompts.csv").write_text("prompt\na globe\n")

    load = textfield3d.load

    def load_once(name=None, device="cpu"):
        return model if name is None else load(name, device)

    monkeypatch.setattr("textfield3d.pipeline.model.load", load_once)
    with ExitStack() as stack:
        yield Reader(request, stack)


@each_page
@pytest.mark.filterwarnings("error::UserWarning:textfield3d")
def test_the_blocks_run(page, reader):
    reader.follow(page.read_text("utf-8"))


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("```ruby\nputs 1\n```", "no way to check the language"),
        ("    textfield3d generate", "no way to check the language"),
        ("```sh\nunzip props.zip\n```", "no way to check the program"),
        ("```sh\ntextfield3d generate chair --polygons 500\n```", "No such option"),
        ("```sh\ntextfield3d train assets --config configs/none.toml -o model\n```", "none.toml"),
        ("```toml\n[fit]\nepochs = 3\n```", "no such setting"),
    ],
)
def test_a_wrong_or_unknown_block_fails(reader, block, cause):
    with pytest.raises(Exception, match=cause):
        reader.follow(block)


@each_page
def test_the_links_lead_somewhere(page):
    links = (urlsplit(span.attrs.get("href") or span.attrs.get("src", "")) for span in spans(page))
    targets = {(page.parent / link.path if link.path else page, link.fragment) for link in links if not link.scheme}
    assert not [
        f"{target.name}#{anchor}"
        for target, anchor in targets
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_the_readme_leads_to_every_page():
    assert set(MANUAL[1:]) <= {ROOT / span.attrs.get("href", "").partition("#")[0] for span in spans(MANUAL[0])}


@each_page
def test_the_source_files_and_settings_named_exist(page):
    folders = ("src", "tests", "configs", "benchmarks", "experiments", "procedural", "vocabulary")
    files = [*ROOT.glob("*"), *(file for folder in folders for file in (ROOT / folder).rglob("*"))]
    settings = Settings().model_dump()

    def exists(name):
        if re.fullmatch(r"[\w/*-]+\.(py|toml)", name):
            return any(file.match(name) for file in files)
        section, *path = name.split(".")
        if section in settings and re.fullmatch(r"[\w.]+(?<!\.png)", name):
            return functools.reduce(lambda values, key: values.get(key, {}), path, settings[section]) != {}
        return True

    assert not [span.content for span in spans(page) if span.type == "code_inline" and not exists(span.content)]
