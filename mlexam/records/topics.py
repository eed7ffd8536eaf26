"""The syllabus's topics, in teaching order, and the courses that have them."""

from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta

# The two courses that have notes of their own, and so their own notation.
Course = Literal["foundations", "applied"]
FIRST_COURSES: tuple[Course, ...] = get_args(Course)
AnyCourse = Literal["foundations", "applied", "standard"]
COURSES: tuple[AnyCourse, ...] = get_args(AnyCourse)
STANDARD: AnyCourse = "standard"
OWN_QUESTIONS = "own-questions"  # the topic of an instructor's question that names none

Courses = Annotated[tuple[AnyCourse, ...], Meta(min_length=1)]
Title = Annotated[str, Meta(pattern=r"\S", max_length=300)]
# Of a family, a topic or an option. Blueprints are read in lower case.
Name = Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9_-]{0,59}\Z")]


class Topic(NamedTuple):
    title: str
    courses: tuple[str, ...] = ("applied", STANDARD)


TOPICS = {
    "basics": Topic("Learning from data", COURSES),
    "math": Topic("Mathematical background", ("foundations", STANDARD)),
    "knn": Topic("Nearest neighbours", COURSES),
    "metrics": Topic("Measuring error"),
    "generalization": Topic("Generalisation", COURSES),
    "regression": Topic("Linear regression", COURSES),
    "bayes": Topic("Naive Bayes", COURSES),
    "logistic": Topic("Logistic regression", COURSES),
    "svm": Topic("Support vector machines"),
    "trees": Topic("Decision trees", (STANDARD,)),
    "ensembles": Topic("Ensembles", (STANDARD,)),
    "networks": Topic("Neural networks", (STANDARD,)),
    "theory": Topic("Learning theory", (STANDARD,)),
    "clustering": Topic("Clustering"),
    "retrieval": Topic("Search and retrieval"),
    "embedding": Topic("Embeddings"),
    "em": Topic("Expectation maximisation"),
    "density": Topic("Density estimation"),
    "sequences": Topic("Hidden Markov models", (STANDARD,)),
    "reinforcement": Topic("Reinforcement learning", (STANDARD,)),
    "robust": Topic("Robust estimation", ("applied",)),
}
# Families of the first courses that a general course does not teach, though it has their topic.
SPECIALIST = frozenset(
    {
        "em-annotators",
        "em-topics",
        "isomap-geodesic",
        "lsh",
        "mds-stress",
        "naive-bayes-regression",
        "tsne-affinities",
        "umap-graph",
    }
)


def courses_of(family_id: str, topic: str, course: str | None = None) -> tuple[str, ...]:
    """The courses of a family that names this one of the first two, `standard` alone, or none.

    One that names none, in a topic of `standard` alone, is a user's from before that topic came.
    """
    offered = TOPICS[topic].courses if topic in TOPICS else COURSES
    first = [course] if course else [c for c in offered if c != STANDARD] or FIRST_COURSES
    is_general = STANDARD in offered and family_id not in SPECIALIST and course != STANDARD
    return (*first, *[STANDARD] * is_general)


def is_standard_alone(courses: tuple[str, ...]) -> bool:
    """Such families came after 0.2.0, so what named no course then must not meet them now."""
    return courses == (STANDARD,)


def topic_title(topic: str) -> str:
    """A user's own topic has only its name."""
    others = {OWN_QUESTIONS: "The instructor's question", "concepts": "Concepts"}
    return TOPICS[topic].title if topic in TOPICS else others.get(topic, topic)
