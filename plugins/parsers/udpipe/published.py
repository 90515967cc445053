"""The published models (Universal Dependencies 2.5), downloaded once."""

import logging
import re
from pathlib import Path

from filelock import FileLock

import harness
from harness.helpers.files import download_folder, file_digest, replacing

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
    """The model's file, which is verified whenever it is used."""
    path = download_folder(f"udpipe/{name}") / (name + _SUFFIX)
    record, checksum = path.with_suffix(".sha256"), sha256 or CHECKSUMS.get(name)
    with FileLock(path.with_suffix(".lock")):
        checksum = checksum or (record.read_text() if record.exists() else None)
        if not (checksum and path.exists() and file_digest(path) == checksum.lower()):
            log.info(f"Downloading {path.name}. Licence: CC BY-NC-SA 4.0, not for commercial use.")
            with replacing(path) as partial:
                _download(path.name, partial, checksum, [mirror] if mirror else list(SOURCES))
            record.write_text(file_digest(path))
    return path


def _download(name: str, path: Path, checksum: str | None, sources: list[str]) -> None:
    """With no known checksum, the first source's copy supplies one that the next must match."""
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    cause = "no checksum is known for it, and no second source confirms it; give sha256="
    for source in sources:
        path.unlink(missing_ok=True)
        try:
            url = f"{source.rstrip('/')}/{name}"
            pooch.retrieve(url, checksum and f"sha256:{checksum}", path.name, path.parent)
        except OSError as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"the server answered {status}" if status else "no connection"
            continue
        except ValueError:
            cause = "its checksum is wrong"
            continue
        if checksum:
            return
        checksum = file_digest(path)
    raise harness.HarnessError(
        f"Could not download {name} ({cause}). Get it from {HANDLE}, "
        "and pass it as --parser udpipe:model=FILE."
    )
