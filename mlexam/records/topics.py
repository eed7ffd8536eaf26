"""The syllabus's topics, in teaching order, and the courses that have them."""

from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta

Course = Literal["foundations", "applied"]
COURSES: tuple[Course, ...] = get_args(Course)

Courses = Annotated[tuple[Course, ...], Meta(min_length=1)]
Title = Annotated[str, Meta(pattern=r"\S", max_length=300)]
# Of a family, a topic or an option. Blueprints are read in lower case.
Name = Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9_-]{0,59}\Z")]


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
