"""The published models (Universal Dependencies 2.5), downloaded once."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock

import harness
from harness.helpers.files import download_folder, file_digest, replacing

from ..downloads import why_not_downloaded

HANDLE = "https://hdl.handle.net/11234/1-3131"
SOURCES = (
    "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234/1-3131",
    "https://raw.githubusercontent.com/jwijffels/udpipe.models.ud.2.5/master/inst"
    "/udpipe-ud-2.5-191206",
)
CHECKSUMS = {"english-ewt": "784bd0fa85e3d831fd02a55290d0acfd05c953159dc38cc33d52e1b28add9957"}
_SUFFIX = "-ud-2.5-191206.udpipe"

# Each language's code, and the model that the language alone stands for.
_LANGUAGES = """
    af afrikaans-afribooms  ar arabic-padt  be belarusian-hse  bg bulgarian-btb  ca catalan-ancora
    cop coptic-scriptorium  cs czech-pdt  cu old_church_slavonic-proiel  da danish-ddt
    de german-gsd  el greek-gdt  en english-ewt  es spanish-gsd  et estonian-edt  eu basque-bdt
    fa persian-seraji  fi finnish-tdt  fr french-gsd  fro old_french-srcmf  ga irish-idt
    gd scottish_gaelic-arcosg  gl galician-ctg  got gothic-proiel  grc ancient_greek-proiel
    he hebrew-htb  hi hindi-hdtb  hr croatian-set  hu hungarian-szeged  hy armenian-armtdp
    id indonesian-gsd  it italian-isdt  ja japanese-gsd  ko korean-gsd  la latin-proiel
    lt lithuanian-alksnis  lv latvian-lvtb  lzh classical_chinese-kyoto  mr marathi-ufal
    mt maltese-mudt  nl dutch-alpino  no norwegian-bokmaal  orv old_russian-torot  pl polish-pdb
    pt portuguese-bosque  ro romanian-rrt  ru russian-syntagrus  sk slovak-snk  sl slovenian-ssj
    sme north_sami-giella  sr serbian-set  sv swedish-talbanken  ta tamil-ttb  te telugu-mtg
    tr turkish-imst  ug uyghur-udt  uk ukrainian-iu  ur urdu-udtb  vi vietnamese-vtb  wo wolof-wtb
    zh chinese-gsd
"""
_BY_CODE = dict(re.findall(r"(\S+) (\S+)", _LANGUAGES))
_BY_LANGUAGE = {name.partition("-")[0]: name for name in _BY_CODE.values()}

log = logging.getLogger("harness")


def model_name(given: str) -> str:
    """`french-gsd` for `fr`, `French`, `french-gsd` or that model's file name."""
    name = given.lower().replace(" ", "_").removesuffix(_SUFFIX)
    name = _BY_CODE.get(name) or _BY_LANGUAGE.get(name) or name
    if re.fullmatch(r"\w+-\w+", name) and name.partition("-")[0] in _BY_LANGUAGE:
        return name
    raise harness.HarnessError(
        f"{given}: no such file, and no published UDPipe model or language of that name. "
        f"Give the path of a .udpipe file, or a name from {HANDLE} such as french-gsd."
    )


def fetch(name: str, sha256: str | None, mirror: str | None) -> Path:
    """The model's file, which is verified whenever it is used.

    Where no checksum is given or built in, the first download pins one for all later uses.
    """
    path = download_folder(f"udpipe/{name}") / (name + _SUFFIX)
    pin = path.with_suffix(".sha256")
    with FileLock(path.with_suffix(".lock")):
        pinned = pin.read_text(encoding="ascii") if pin.exists() else None
        checksum = (sha256 or "").lower() or CHECKSUMS.get(name) or pinned
        if checksum and path.exists() and file_digest(path) == checksum:
            return path
        log.info(f"Downloading {path.name}. Licence: CC BY-NC-SA 4.0, not for commercial use.")
        with replacing(path) as partial:
            _download(path.name, partial, checksum, [mirror] if mirror else SOURCES)
        with replacing(pin) as partial:
            partial.write_text(file_digest(path), encoding="ascii")
    return path


def _download(name: str, path: Path, checksum: str | None, sources: Sequence[str]) -> None:
    """From the first source that has a good copy."""
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    faults = []
    for source in sources:
        path.unlink(missing_ok=True)
        try:
            pooch.retrieve(f"{source.rstrip('/')}/{name}", None, path.name, path.parent)
            fault = _fault_of(path, checksum)
        except OSError as error:
            fault = why_not_downloaded(error)
        if fault is None:
            return
        faults.append(f"{urlsplit(source).hostname}: {fault}")
    raise harness.HarnessError(
        f"Could not download {name} ({'; '.join(faults)}). Get it from {HANDLE}, "
        "and pass it as --parser udpipe:model=FILE."
    )


def _fault_of(file: Path, checksum: str | None) -> str | None:
    from ufal import udpipe

    if checksum:
        return None if file_digest(file) == checksum else "its checksum is wrong"
    return None if udpipe.Model.load(str(file)) else "what arrived is not a UDPipe model"
