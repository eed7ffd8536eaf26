from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam
from tests.draws import also_decimal


def test_keys_agree_with_scikit_learn():
    for given, keys in also_decimal("knn-vote", 60):
        y = [given.classes[c] for c in given.y]
        asked = {"euclidean": "sqeuclidean", "manhattan": "cityblock"}[given.metric]
        larger, smaller = (
            KNeighborsClassifier(k, metric=given.metric).fit(given.points, y) for k in given.ks
        )
        nearest = larger.kneighbors([given.query], return_distance=False)[0]
        assert keys["distances"] == approx(cdist([given.query], given.points, asked)[0])
        assert keys["neighbours"] == {"ABCDEFG"[i] for i in nearest}
        assert keys["vote"] == larger.predict([given.query])[0]
        assert keys["smaller-vote"] == smaller.predict([given.query])[0]


def test_only_the_applied_course_meets_manhattan_distance():
    for course, metrics in ("foundations", {"euclidean"}), ("applied", {"euclidean", "manhattan"}):
        exam = draw_exam(Blueprint(course=course, families=("knn-vote",), count=12), "1")
        assert {problem.given["metric"] for problem in exam.problems} == metrics
