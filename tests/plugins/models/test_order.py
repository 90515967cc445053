import pytest
from support.models import built_in, score, training_in


@pytest.mark.parametrize(
    "name",
    [
        "char-lstm:hidden=16,window=8,learning_rate=0.05",
        "transformer:hidden=16,heads=2,layers=1,tokens=characters",
    ],
)
def test_a_model_that_is_told_not_to_shuffle_knows_best_what_it_read_last(tmp_path, name):
    model = built_in("model", f"{name},epochs=1,batch=8,snapshots=1,shuffle=false")
    for first, last in (("abab.", "cdcd."), ("cdcd.", "abab.")):
        training = training_in(tmp_path / first[0], [first] * 200 + [last] * 800)
        [snapshot] = model.learn(training)
        earlier, later = score(model, snapshot.folder, [first, last])
        assert later > earlier + 4
