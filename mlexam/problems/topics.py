"""The syllabus's topics, in teaching order, and the courses that have them."""

from typing import NamedTuple

COURSES = ("foundations", "applied")


class Topic(NamedTuple):
    title: str
    courses: tuple[str, ...] = ("applied",)


TOPICS = {
    "basics": Topic("Learning from data", COURSES),
    "math": Topic("Mathematical background", ("foundations",)),
    "knn": Topic("Nearest neighbours", COURSES),
    "metrics": Topic("Measuring error"),
    "generalization": Topic("Generalisation", COURSES),
    "regression": Topic("Linear regression", COURSES),
    "bayes": Topic("Naive Bayes", COURSES),
    "logistic": Topic("Logistic regression", COURSES),
    "svm": Topic("Support vector machines"),
    "clustering": Topic("Clustering"),
    "retrieval": Topic("Search and retrieval"),
    "embedding": Topic("Embeddings"),
    "em": Topic("Expectation maximisation"),
    "density": Topic("Density estimation"),
    "robust": Topic("Robust estimation"),
}
