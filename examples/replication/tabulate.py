"""Write the tables of docs/replication.md from the numbers in results/.

python examples/replication/tabulate.py
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "replication.md"
CORPORA = ("CHILDES", "Subtitles", "Wikipedia")
COUNTINGS = {"ours": "corpora", "paper's": "paper-counting"}
MODELS = ("char-lstm", "transformer", "ngram")
CONTROLS = ("held-out", "parrot", "shuffled")
LSTM = "char-lstm"
Rows = Iterator[dict[str, str]]


@cache
def _read(study: str, name: str) -> pd.DataFrame:
    return pd.read_csv(
        HERE / "results" / study / f"{name}.csv", keep_default_na=False, na_values=[""]
    )


def select(study: str, name: str = "results", **where: object) -> pd.DataFrame:
    rows = _read(study, name)
    for column, value in where.items():
        rows = rows[rows[column] == value]
    return rows


def one(study: str, name: str, **where: object) -> pd.Series:
    [(_, row)] = select(study, name, **where).iterrows()
    return row


def value(study: str, model: str, measure: str, corpus: str = "CHILDES", stage: int = 0) -> float:
    """Of a control, of a model as a whole, or of one of its stages: by default the best."""
    rows = select(study, corpus=corpus, model=model, measure=measure)
    if rows.stage.notna().any():
        rows = rows[rows.stage == stage] if stage else rows[rows.best == True]  # noqa: E712
    return rows.value.item() if len(rows) else float("nan")


def show(number: float, form: str = ".3f") -> str:
    return "–" if pd.isna(number) else re.sub("^-", "−", format(number, form))


def show_p(p: float) -> str:
    return show(p, ".0e" if p < 0.001 else ".3f")


def each_cell() -> Iterator[tuple[str, str, dict[str, str]]]:
    for corpus, (counting, study) in product(CORPORA, COUNTINGS.items()):
        yield study, corpus, {"corpus": corpus, "counting": counting}


def sizes() -> Rows:
    for corpus in CORPORA:
        stages = select("corpora", corpus=corpus, model=LSTM, measure="words")
        yield {
            "corpus": corpus,
            "input": show(value("corpora", "input", "words", corpus), ",.0f"),
            "each babble": show(value("corpora", "parrot", "words", corpus), ",.0f"),
            "words seen by the last stage": show(stages.words_seen.max(), ",.0f"),
            "share of words counted": show(
                value("corpora", "input", "share_counted", corpus), ".0%"
            ),
        }


def within() -> Rows:
    for study, corpus, names in each_cell():
        stages = select(study, corpus=corpus, model=LSTM, measure="rho")
        late = stages[stages.words_seen > 0.12 * stages.words_seen.max()]
        samples = ["input", *(f"stage {stage:.0f}" for stage in late.stage)]
        pairs = select(study, "sample-pairs", corpus=corpus)
        yield names | {
            "all stages": show(value(study, LSTM, "rho_within", corpus)),
            "from 1/8": show(pairs[pairs.a.isin(samples) & pairs.b.isin(samples)]["ρ"].mean()),
            "first stage": show(value(study, LSTM, "rho", corpus, stage=1)),
            "best stage": show(value(study, LSTM, "rho", corpus)),
            **{control: show(value(study, control, "rho", corpus)) for control in CONTROLS},
        }


def across() -> Rows:
    for (a, b), (counting, study) in product(combinations(CORPORA, 2), COUNTINGS.items()):
        inputs, models = ({"a": f"{a} {who}", "b": f"{b} {who}"} for who in ("input", LSTM))
        lists = one(study, "corpora-jaccard", **inputs)
        yield {
            "corpora": f"{a}, {b}",
            "counting": counting,
            "ρ of inputs": show(one(study, "corpora", **inputs)["ρ"]),
            "ρ of models": show(one(study, "corpora", **models)["ρ"]),
            "Jaccard of inputs": show(lists["top 10,000"]),
            "top 100,000": show(lists["top 100,000"]),
            "top million": show(lists["top 1,000,000"]),
            "Jaccard of models": show(one(study, "corpora", **models)["Jaccard"]),
        }


def overlap_within() -> Rows:
    for study, corpus, names in each_cell():
        yield names | {who: show(value(study, who, "jaccard", corpus)) for who in (LSTM, *CONTROLS)}


def _shift(study: str, model: str, corpus: str) -> dict[str, str]:
    def shown(measure: str, form: str) -> str:
        return show(value(study, model, measure, corpus), form)

    return {
        "stages": f"{shown('first_stage', '.0f')} to {shown('last_stage', '.0f')}",
        "pairs": shown("pairs_with_shift", ",.0f"),
        "mean shift": shown("mean_shift", "+.4f"),
        "null": shown("mean_shift_null", "+.4f"),
        "apart": shown("share_above_null", ".1%"),
        "together": shown("share_below_null", ".1%"),
    }


def shifts() -> Rows:
    return (names | _shift(study, LSTM, corpus) for study, corpus, names in each_cell())


def kruskal_wallis() -> Rows:
    for study, corpus, names in each_cell():
        for side, null in product(("cat1", "cat2"), ("", "_null")):
            p, effect = (
                value(study, LSTM, f"{measure}_{side}{null}", corpus)
                for measure in ("kruskal_p", "epsilon_squared")
            )
            names[side + null.replace("_", ", ")] = f"{show_p(p)} ({show(effect)})"
        yield names


def dunn() -> Rows:
    for study, corpus, names in each_cell():
        for side, kind in product(("cat1", "cat2"), ("real", "null")):
            where = {"shifts": f"by {side}, {kind}", "bins": "between / above 0.05"}
            row = one(study, "dunn", corpus=corpus, **where)
            names[side + ", null" * (kind == "null")] = (
                f"{show_p(row.p)} ({show(-row['δ'], '+.2f')})"
            )
        yield names


def _curve(study: str, model: str, corpus: str) -> dict[str, str]:
    fits = select(study, "shift-fit", corpus=corpus, model=model).set_index("shifts")
    return {
        heading: f"{show(fits.quadratic[name], '+.3f')} ± {show(fits['± quadratic'][name])}"
        for name, heading in (("real", "shifts"), ("null", "null"), ("difference", "net of null"))
    } | {"peak": show(fits.peak["difference"], ".2f")}


def curvature() -> Rows:
    return (names | _curve(study, LSTM, corpus) for study, corpus, names in each_cell())


def _measured(study: str, model: str, measures: dict[str, str], stage: int = 0) -> dict[str, str]:
    return {h: show(value(study, model, measure, stage=stage)) for h, measure in measures.items()}


_OF_TEXT = {
    **{"ρ": "rho", "lexical ρ": "rho_lexical", "new sentences": "novel_sentences"},
    **{"new 3-grams": "novel_3grams", "overlap": "overlap", "expected": "expected_overlap"},
}


def models() -> Rows:
    measures = _OF_TEXT | {"BLiMP": "accuracy", "bits/char": "bits_per_character"}
    return ({"sample": m, **_measured("models", m, measures)} for m in (*MODELS, *CONTROLS))


def model_shifts() -> Rows:
    for model in MODELS:
        curve = {"curvature net of null": _curve("models", model, "CHILDES")["net of null"]}
        yield {"model": model, **_shift("models", model, "CHILDES"), **curve}


def children() -> Rows:
    measures = _OF_TEXT | {"length": "mean_length"}
    for band in select("children", model="children", measure="rho").stage.astype(int):
        yield {
            "sample": f"children, band {band}",
            **_measured("children", "children", measures, band),
        }
    yield {"sample": f"{LSTM}, first stage", **_measured("children", LSTM, measures, 1)}
    for model in (*MODELS, *CONTROLS):
        yield {"sample": model, **_measured("children", model, measures)}


def as_markdown(rows: list[dict[str, str]]) -> str:
    rule = ["---" if cell[0].isalpha() else "--:" for cell in rows[0].values()]
    return "".join(f"| {' | '.join(r)} |\n" for r in [rows[0], rule, *map(dict.values, rows)])


def with_tables(page: str) -> str:
    """Below each `<!-- table: NAME -->`, the rows of this module's function of that name."""
    return re.sub(
        r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*",
        lambda found: found[1] + as_markdown(list(globals()[found[2]]())),
        page,
    )


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text("utf-8")), "utf-8")
