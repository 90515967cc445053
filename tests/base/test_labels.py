import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.base.labels import plain_name, public_labels, slug
from harness.base.paths import PathRemover
from harness.helpers.text import short


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        (r"C:\Users\Ann Lee\Documents\corpora\adam.zip", "adam.zip"),
        ("C:/Users/ann/corpora/Brown", "Brown"),
        (r"\\server\share\ann\adam.zip:speakers=Mother", "adam.zip:speakers=Mother"),
        (r"udpipe:model=D:\m\en.udpipe,beam_search=1", "udpipe:model=en.udpipe,beam_search=1"),
        (r"C:\Users\alice\(new) corpus.txt", "(new) corpus.txt"),
        (r"data\adam.zip", "adam.zip"),
        ("/home/ann/Lee, Ann/a.txt", "a.txt"),
        ("split:training=/a/b.txt,test=~/c/d.txt", "split:training=b.txt,test=d.txt"),
        ("Brown/Adam", "Brown/Adam"),
        ("without pattern { V [form=/give|gave/i] }", "without pattern { V [form=/give|gave/i] }"),
        ("a:b=/c/d,e=pattern { V [form=/f/] },g=/h/i", "a:b=d,e=pattern { V [form=/f/] },g=i"),
        (r"=1+1 $\x$", r"=1+1 $\x$"),
    ],
)
def test_a_label_loses_its_folders_as_any_system_writes_them(label, expected):
    assert short(label) == expected


def test_two_corpora_in_one_windows_folder_get_two_names():
    folder = r"C:\Users\somebody\Documents\language acquisition\corpora"
    assert [plain_name(rf"{folder}\{name}.zip") for name in ("adam", "eve")] == ["adam", "eve"]


@pytest.mark.parametrize("label", ["aux", "AUX", "con", "nul", "prn", "com1", "lpt9", "aux.txt"])
def test_no_label_gives_a_name_that_windows_keeps_for_a_device(label):
    assert slug(label).partition(".")[0] != label.lower().partition(".")[0]


@settings(max_examples=50)
@given(st.lists(st.text("ab/.", min_size=1, max_size=6).map("/{}.txt".format), unique=True))
def test_public_labels_stay_distinct(labels):
    public = public_labels(labels)
    assert len(set(public.values())) == len(labels)
    assert not any("/" in each for each in public.values())


def test_a_message_keeps_only_the_names_of_files():
    remover = PathRemover([r"C:\Users\Ann Lee\data\a.txt"])
    said = r"C:\Users\Ann Lee\data\in\b.txt, line 2: 80/10/10 (see /var/log/x.txt, https://a.b/c/d)"
    assert remover.from_message(said) == "b.txt, line 2: 80/10/10 (see x.txt, https://a.b/c/d)"
