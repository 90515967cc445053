"""Scripts that put no space between words."""

# ruff: noqa: RUF001

import pytest
from support.corpora import fill

import harness
from harness.helpers.text import is_unspaced, space_words

SPACED = {
    "Chinese": ["我 要 书。", "我们 喜欢 图书馆。", "好。", "你 看 那 只 小狗 吗？"],
    "Japanese": ["これ は りんご です。", "犬 が 公園 で 走っ て いる。", "うん。"],
    "Thai": ["แม่ จะ ไป ตลาด|ลูก อยาก กิน อะไร", "วันนี้ อากาศ ดี มาก|เรา ไป เดิน เล่น กัน"],
    "with Latin": ["我 用 Python 写 程序。", "see you later", "他 在 北京 大学 学习 历史。"],
}


@pytest.mark.parametrize("language", SPACED)
def test_a_text_is_unspaced_until_its_words_are_spaced(language):
    """A bar stands for a space between clauses."""
    assert is_unspaced([each.replace(" ", "").replace("|", " ") for each in SPACED[language]])
    assert not is_unspaced([each.replace("|", " ") for each in SPACED[language]])


@pytest.mark.parametrize(
    "sentences",
    [
        [],
        ["The name of the country is written 中华人民共和国 in its own script."],
        ["나는 학교에 간다."],
    ],
)
def test_other_texts_are_not_unspaced(sentences):
    assert not is_unspaced(sentences)


def test_punctuation_stays_with_its_word():
    tokens = ["“", "好", "，", "他", "说", "：", "《", "书", "》", "。", "”"]
    assert space_words(tokens) == "“好， 他 说： 《书》。”"


def test_the_summary_says_when_counts_of_words_mean_nothing(tmp_path):
    spaced = "\n".join(SPACED["Chinese"])
    fill(tmp_path, {"spaced.txt": spaced, "written.txt": spaced.replace(" ", "")})
    assert "mean nothing" in str(harness.describe_corpus(tmp_path / "written.txt"))
    assert "mean nothing" not in str(harness.describe_corpus(tmp_path / "spaced.txt"))
