"""The methods section says what was done in a folder, and nothing else."""

import html
import re

import pytest
from harness_plugins.models import CharLstm, HuggingFace, Transformer
from support.commands import QUICK, TOYS, Command, rows

import harness
from harness.helpers.text import write_sentences
from harness.testing import ToyCorpus

GROWING = '''
from harness import testing


class Growing(testing.ToyModel):
    """Chooses its width by its input."""

    width: int | None = None

    def learn(self, training):
        training.facts["chosen"] = {"width": 8 if training.words < 500 else 32}
        return super().learn(training)

    def methods(self):
        return f"The learner growing had a width of {self.width}."


class Tally(testing.ToyParser):
    """Is never needed."""

    citations = ("Nobody (2000).",)
'''


def methods_of(folder):
    """With the differences from the paper, and the references."""
    page = (folder / "report.html").read_text("utf-8")
    section = page.partition('id="methods"')[2].partition("<script")[0]
    return html.unescape(re.sub("<.*?>", "", section))


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Two runs into one folder, with other models, seeds and metrics."""
    cli = Command(tmp_path_factory.mktemp("methods"))
    (cli.folder / "growing.py").write_text(GROWING, "utf-8")
    write_sentences(cli.folder / "talk.txt", ToyCorpus(size=400).sentences())
    common = ["--corpus", "talk.txt", "--words", "1000", "--plugin", TOYS, "--out", "r"]
    common += ["--plugin", "growing.py", "--parser", "tally"]
    ngrams = [
        "--model",
        "ngram:snapshots=1,label=tri",
        "--model",
        "ngram:order=2,snapshots=1,label=bi",
    ]
    cli("run", *common, *ngrams, "--metric", "loss", "--seed", "4", "--seed", "5")
    first = methods_of(cli.folder / "r")
    others = ["--model", "growing:stages=1,label=G", "--model", "faulty:fault=exception"]
    cli("run", *common, *others, "--metric", "length", "--words", "300", "--seed", "4", status=1)
    return cli.folder / "r", first, methods_of(cli.folder / "r")


def test_a_run_that_only_scored_has_no_babble_trees_or_catenae(extended):
    _, methods, _ = extended
    assert "bits per character" in methods
    assert not re.search("atena|parsed|tally|abble|parrot|Nobody|frequency|overlong", methods)
    assert "repeated with seeds 4 and 5" in methods


def test_it_gives_the_draw_and_the_true_sizes(extended):
    folder, *_, methods = extended
    assert "at random without replacement, up to 1,000 words" in methods
    [small] = rows(folder, model="input", measure="words", words="300")
    assert f"{float(small['value']):.0f} words at the size 300" in methods


def test_each_learner_is_defined_once_under_its_label_and_no_option_is_dumped(extended):
    methods = extended[-1]
    assert methods.count("The learner tri was a 3-gram") == 1
    assert methods.count("The learner bi was a 2-gram") == 1
    assert not re.search("True|False|None|encoding", methods)


def test_options_that_a_model_chose_are_given_for_each_size(extended):
    assert "The learner G had a width of 32." in extended[-1]
    assert "at 300 words, “width” was 8" in extended[-1]


def test_an_extended_folder_credits_no_learner_with_what_only_others_had(extended):
    methods = extended[-1]
    assert "seeds 4 and 5 for tri and bi" in methods
    assert "seed 4 for G" in methods
    assert "Training failed for faulty:fault=exception." in methods
    assert "We did not run tri or bi at 300 words." in methods
    assert "No babble was taken from tri or bi." in methods
    assert "There is no such result for G." in methods


def test_a_selection_is_described_as_one(extended, tmp_path):
    harness.export_report(extended[0], "html", tmp_path, models="tri", measures="loss")
    methods = methods_of(tmp_path)
    assert "2-gram" not in methods
    assert "two other learners and one other metric, not reported here" in methods


def test_children_references_and_rearings_are_told_apart_from_learners(cli, tmp_path):
    write_sentences(tmp_path / "older.txt", ["the dog sees a ball."] * 20)
    spoken = "".join(f"Ann\t{age}\tthe big dog.\n" for age in range(20, 220))
    (tmp_path / "kids.tsv").write_text(f"child\tage_months\tutterance\n{spoken}", "utf-8")
    flags = ["--corpus", "quick-corpus:size=200", "--model", "quick-model:stages=1", *QUICK]
    flags += ["--model", "children:path=kids.tsv,bands=2", "--reference", "older.txt"]
    cli("run", *flags, "--without", 'pattern { X [form="big"] }', "--out", "r")
    methods = methods_of(tmp_path / "r")
    assert "for children, it is the oldest age" in methods
    assert "with a reference, older.txt, taken whole in the input's place" in methods
    assert 'X [form="big"]' in methods
    assert "It was not done for children." in methods
    [removed] = rows(tmp_path / "r", measure="removed_share")
    assert f"This removed {float(removed['value']):.1%} of the input's words" in methods
    assert "A control learner lost as many sentences" in methods
    prose, references = methods.split("References")
    for author, year in re.findall(r"([A-Z]\w+)(?: et al\.| & \w+| and \w+)?,? \(?(20\d\d)", prose):
        assert re.search(rf"{author}.*\({year}\)", references)


@pytest.mark.parametrize("model", [CharLstm, Transformer])
def test_a_network_gives_its_sizes_and_training_in_words(model):
    assert not re.search("True|False|None|auto", model().methods())
    said = model(hidden=96, layers=2, epochs=3, batch=17, average=False).methods()
    assert all(each in said for each in ("two layers", "96", "three epochs", "17 sequences"))
    assert "average" not in said
    assert "average" in model().methods()


def test_a_pretrained_model_is_said_to_be_trained_only_if_it_was():
    assert "epoch" not in HuggingFace(name="org/model").methods()
    assert "AdamW for one epoch" in HuggingFace(name="org/model", fine_tune=True).methods()
