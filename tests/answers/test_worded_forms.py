"""Worded answers to the forms that the families really ask for."""

import pytest

from mlexam.answers import Unreadable, read

FIT = ("underfit", "overfit")
INVERTIBLE = ("invertible", "not invertible")
CODES = tuple(f"{n:03b}" for n in range(8))
PANELS = ("Panel A", "Panel B", "Panel C")


@pytest.mark.parametrize(
    ("options", "typed", "meant"),
    [
        (FIT, "Overfitting", "overfit"),
        (FIT, "under-fitted", "underfit"),
        (FIT, "it is overfitting", "overfit"),
        (INVERTIBLE, "singular", "not invertible"),
        (INVERTIBLE, "No", "not invertible"),
        (INVERTIBLE, "non-singular", "invertible"),
        (INVERTIBLE, "not singular", "invertible"),
        (INVERTIBLE, "non-invertible", "not invertible"),
        (("attract", "repel"), "repels", "repel"),
        (("attract", "repel"), "attraction", "attract"),
        (("ridge", "unpenalised"), "unpenalized", "unpenalised"),
        (("learner 1", "learner 2"), "2", "learner 2"),
        (("A", "B"), "curve B", "B"),
        (("A", "B"), "just B", "B"),
        (("positive", "negative"), "-ve", "negative"),
        (("1", "2", "3"), "Trial 3", "3"),
    ],
)
def test_a_label_in_other_words(options, typed, meant):
    assert read("label", typed, options).names == (meant,)


@pytest.mark.parametrize(
    ("options", "typed"),
    [(FIT, "not overfitting"), (FIT, "fitting"), (("yes", "no"), "singular"), (FIT, "no")],
)
def test_other_words_are_never_guessed_at(options, typed):
    with pytest.raises(Unreadable):
        read("label", typed, options)


@pytest.mark.parametrize(
    ("options", "entries", "typed", "meant"),
    [
        (("1", "3", "15"), PANELS, "k=1, k=15, k=3", "1, 15, 3"),
        (("1", "3", "15"), PANELS, "B=1, A=15, C=3", "15, 1, 3"),
        (("1", "3", "15"), PANELS, "A: k=15, B: k=1, C: k=3", "15, 1, 3"),
        (CODES, ("Table 1", "Table 2"), "0 1 1, 0 0 1", "011, 001"),
        (CODES, ("Table 1", "Table 2"), "(0,1,1), (0,0,1)", "011, 001"),
        (CODES, ("Table 1", "Table 2"), "table 2: 001, table 1: 011", "011, 001"),
        (("A", "B"), ("Ridge ($L_2$)", "Lasso ($L_1$)"), "lasso: A, ridge: B", "B, A"),
        (("A", "B"), ("$p = 1$", "$p = 2$"), "p=1: B, p=2: A", "B, A"),
        (("A", "B"), ("$h = 0.3$", "$h = 1.2$"), "1.2: A, 0.3: B", "B, A"),
    ],
)
def test_a_list_of_labels(options, entries, typed, meant):
    assert read("labels", typed, options, entries).text == meant


@pytest.mark.parametrize("typed", ["ACF", "A → C → F", "A-C-F", "{AC} and F", "A->F->C"])
def test_a_path_or_a_cluster_is_a_set_of_points(typed):
    assert read("set", typed, tuple("ABCDEF")).names == ("A", "C", "F")


@pytest.mark.parametrize(
    ("entries", "typed"),
    [
        (("A", "B"), "d = 1, d = 2"),
        (("A", "B"), "d(q, A) = 1, d(q, B) = 2"),
        (("A", "B"), "d_A = 1, d_B = 2"),
        (("$y = 0$", "$y = 1$"), "y=0: 1, y=1: 2"),
        ((r"$P(x \mid y = 0)$", r"$P(x \mid y = 1)$"), "P(x|y=1) = 2, P(x|y=0) = 1"),
        ((r"$\sigma_0^2$", r"$\sigma_1^2$"), "σ0² = 1, σ1² = 2"),
        (("Fold 1", "Fold 2"), "fold 1: 1, fold 2: 2"),
        (("heads", "tails"), "1 heads, 2 tails"),
        (("heads", "tails"), "tails 2, heads 1"),
        (("A", "B"), "{B 2, A 1}"),
        (("slope $m$", "intercept $c$"), "intercept = 2, slope = 1"),
        (("slope $m$", "intercept $c$"), "c = 2, m = 1"),
    ],
)
def test_a_vector_with_the_sheets_names(entries, typed):
    assert read("vector", typed, entries=entries).numbers == (1, 2)


@pytest.mark.parametrize("typed", ["A - 1, B - 2", "A 1, A 2", "A 1 or 3, B 2", "A 1, B 2, A 3"])
def test_names_that_leave_a_value_open_are_refused(typed):
    with pytest.raises(Unreadable):
        read("vector", typed, entries=("A", "B"))


@pytest.mark.parametrize("typed", ["w = (1, 2), b = 3", "b=3; w=[1,2]", "((1, 2), 3)", "[1, 2], 3"])
def test_weights_in_brackets_beside_a_bias(typed):
    assert read("vector", typed, entries=("$w_1$", "$w_2$", "$b$")).numbers == (1, 2, 3)


@pytest.mark.parametrize("typed", ["2x + 3", "y = 2x - 3"])
def test_the_x_of_a_line_is_not_a_times_sign(typed):
    with pytest.raises(Unreadable):
        read("number", typed)
