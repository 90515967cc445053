"""Writing small corpora, and reading them through the public API."""

import zipfile

from xopen import xopen

import harness
from harness.plugin.records import clean_utterances


def read(path, **options):
    return list(harness.read_corpus({"path": path, **options}))


def utterances(path, **options):
    return list(clean_utterances(harness.open_corpus({"path": path, **options})))


def fill(folder, files):
    """Write each text under its name, compressed if the name says so."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with xopen(folder / name, "wb", threads=0) as file:
            file.write(text.encode() if isinstance(text, str) else text)
    return folder


def zipped(folder, target=None):
    target = target or folder.with_suffix(".zip")
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder))
    return target


def chat(*lines, people="CHI Target_Child, MOT Mother", ages=None):
    """A transcript. A line with no speaker is the mother's, and `ages` are by code."""
    ids = [
        f"@ID:\teng|Lyon|{code}|{(ages or {}).get(code, '')}||||{role}|||"
        for code, *_, role in map(str.split, people.split(","))
    ]
    tiers = [line if line.startswith("*") else f"*MOT:\t{line}" for line in lines]
    return "\n".join(["@UTF8", "@Begin", f"@Participants:\t{people}", *ids, *tiers, "@End\n"])


def conllu(text, forms=None, **comments):
    """One flat tree. With `forms`, the text has no spaces between them."""
    lines = [f"# {key} = {value}" for key, value in {**comments, "text": text}.items()]
    spacing = "SpaceAfter=No" if forms else "_"
    for number, form in enumerate(forms or text.split(), 1):
        head, relation = (0, "root") if number == 1 else (1, "obj")
        lines.append(f"{number}\t{form}\t_\tNOUN\t_\t_\t{head}\t{relation}\t_\t{spacing}")
    return "\n".join(lines) + "\n\n"
