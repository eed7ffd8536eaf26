"""Questions that an instructor writes in a blueprint, or in a file beside it."""

import json
from fractions import Fraction
from io import BytesIO
from pathlib import Path

import PIL.Image
import pytest
from PIL import ImageChops, ImageOps

from mlexam.authoring import Question, choice
from mlexam.errors import FamilyError, MlexamWarning
from mlexam.exam import images, rules
from mlexam.exam.content import figure
from mlexam.exam.entries import Axes
from mlexam.records.blocks import Image, Table, Text
from mlexam.writers.plain import plain
from tests.exam.writing import blamed, exam_of, marked, refused
from tests.running import answer_text, exams, run, write_csv

pytestmark = pytest.mark.usefixtures("folder")

PART = '[[problems]]\n[[problems.parts]]\nprompt = "Find it."\n'
SHOWN = '[[problems]]\n{}\n[[problems.parts]]\nprompt = "Find it."\nanswer = 1\n'
IMAGE = SHOWN.format('image = "{}" # here\nalt = "A plot."')
PLOT = '{{ alt = "{}", plot = {{ x = [0, 1], y = [0, 1], curves = ["{}"] }} }}'


@pytest.mark.parametrize(
    ("keys", "kind", "right", "wrong"),
    [
        ('answer = "3/4"', "number", "75%", "0.7"),
        ("answer = 0.00001", "number", "1e-5", "1e-4"),
        ("answer = 0.7314", "number", "256/350", "5/7"),
        ('answer = "1 500"\nkind = "Integer"', "integer", "1500", "1501"),
        ('answer = [1, "-1/2"]', "vector", "(1, -0.5)", "[-1, 1/2]"),
        ("answer = [[1, 2], [3, 4]]", "matrix", "[1 2; 3 4]", "[0 0; 0 0]"),
        ('answer = [1, 2]\nkind = "direction"', "direction", "[-2, -4]", "[2, 1]"),
        ('answer = "2 x + λ"\nkind = "expression"', "expression", "lambda + x + x", "2x"),
        ("answer = false", "bool", "F", "yes"),
        ('answer = "b"\noptions = ["Bias", "Variance"]', "choice", "B", "A"),
        ("answer = 1\noptions = [2, 1, 0]", "choice", "B", "A"),
        ('answer = ["Up", "C"]\noptions = ["Up", "Down", "Level"]', "multi", "C and A", "B"),
        ('answer = -1\noptions = [1, -1]\nkind = "label"', "label", "−1", "1"),
        ('answer = ["P", "R"]\noptions = ["P", "Q", "R"]\nkind = "set"', "set", "{R, P}", "P"),
        ('answer = [2, 1]\noptions = [1, 2]\nentries = ["P", "Q"]', "labels", "2 1", "1, 2"),
        (
            'answer = ["B", "A"]\nentries = ["$L_1$", "$L_2$"]\n'
            'options = ["Shrinks every weight, smoothly", "Sets some weights to zero, exactly"]',
            "labels",
            "B, A",
            "A, B",
        ),
        ("answer = 2\nalso = [-2]", "number", "-2", "3"),
    ],
)
def test_a_part_of_any_kind_is_marked_by_its_answer(keys, kind, right, wrong):
    exam = exam_of(PART + keys)
    ((_, part),) = exam.parts()
    assert part.form.kind == kind
    for typed, score in ((right, 1), (part.expected, 1), (wrong, 0)):
        (mark,) = marked(exam, a=typed)
        assert (mark.score, mark.state) == (score, "final"), typed


def test_a_slip_is_named_and_a_wrong_part_leaves_the_next_one_final():
    slip = (
        'answer = 4\npoints = 3\nslips = [{ answer = 8, advice = "Halve it.", execution = true }]\n'
    )
    first, second = marked(exam_of(PART + slip + PART[13:] + "answer = 5"), a="8", b="6")
    assert (first.score, first.message[:9]) == (2, "Halve it.")
    assert (second.verdict, second.state) == ("wrong", "final")


def test_a_key_that_looks_rounded_to_two_figures_gets_a_warning():
    with pytest.warns(MlexamWarning, match="if the answer 0.14 is rounded"):
        exam_of(PART + "answer = 0.14")


def test_a_written_part_has_a_rubric_and_is_pending_whatever_was_typed():
    rubric = 'rubric = [{ text = "One." }, { text = "Two.", points = 1.5 }]'
    exam = exam_of(f'{PART}solution = """It is $x^2$.\n\nSo it grows."""\n{rubric}')
    ((_, part),) = exam.parts()
    assert (part.points, part.expected) == (Fraction(5, 2), "It is x². So it grows.")
    assert part.work == (Text("It is $x^2$."), Text("So it grows."))
    assert [marked(exam, a=text)[0].state for text in ("Because.", "")] == ["pending"] * 2


def test_text_a_table_and_an_image_are_printed_in_order_and_stored_with_the_exam():
    exif = PIL.Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera's maker"  # turned by a quarter
    PIL.Image.new("RGB", (40, 30)).save("photo.jpg", exif=exif)
    shown = 'image = "photo.jpg"\nalt = "Dark."\ntable = [["x", "y"], [1, 2.5]]\ntext = "Look."'
    text, table, image = exam_of(SHOWN.format(shown)).problems[0].stem
    assert (text, table) == (Text("Look."), Table(("x", "y"), (("$1$", "$2.5$"),)))
    assert (type(image), image.width, image.height, image.alt) == (Image, 30, 40, "Dark.")
    assert b"maker" not in image.data
    assert PIL.Image.open(BytesIO(image.data)).size == (30, 40)


@pytest.mark.parametrize("name", ["photo.jpg", "photo.png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_image_is_stored_upright_and_without_its_notes(name, orientation):
    picture, exif = PIL.Image.new("RGB", (48, 32), "white"), PIL.Image.Exif()
    picture.paste("red", (0, 0, 16, 16))
    exif[0x0112], exif[0x010F] = orientation, "secret"
    picture.save(name, exif=exif, comment="secret", progressive=True, subsampling=0, quality=95)
    Path(name).write_bytes(Path(name).read_bytes() + b"a secret after the end")
    image = images.read_image(Path(name))
    stored = PIL.Image.open(BytesIO(image.data))
    upright = ImageOps.exif_transpose(PIL.Image.open(name))
    assert b"secret" not in image.data
    assert (image.width, image.height) == stored.size == upright.size
    assert ImageChops.difference(stored.convert("RGB"), upright).convert("L").getextrema()[1] < 9


def test_options_can_be_plots_and_a_curve_breaks_where_it_has_no_value():
    options = ", ".join([PLOT.format("Up.", "x"), PLOT.format("Two arms.", "0.01 / (x - 0.5)^2")])
    ((_, part),) = exam_of(f'{PART}answer = "B"\noptions = [{options}]').parts()
    (line,), (left, right) = (figure.plots[0].layers for figure in part.form.pictures)
    assert (part.form.choices, part.key) == (("Up.", "Two arms."), "B")
    assert all(x == y for x, y in line.through)
    assert left.through[-1][0] < 0.5 < right.through[0][0]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('answer = "the prior" # here', "not a number"),
        ('answer = "1,500" # here', "not a number"),
        ('kind = "integer"\nanswer = 1.5 # here', "not a whole number"),
        ('kind = "vector"\nanswer = [[1, 2], [3, 4]] # here', "This is a matrix"),
        ("answer = 2026-01-01 # here", "An answer is a number"),
        ('kind = "number"\nanswer = "1 +" # here', "cannot be read"),
        ('options = ["x", "y"]\nanswer = "C" # here', "letter up to B"),
        ('options = ["B", "A"]\nanswer = "A" # here', "one option's text and another's letter"),
        ('options = ["x", "y"]\nanswer = ["x", "y"] # here', "a right option and a wrong one"),
        ('answer = "x"\noptions = [\n"x",\n"x", # here\n]', "same as another"),
        ('answer = 1\nkind = "number"\noptions = [1, 2] # here', "has no options"),
        ('answer = "A"\noptions = ["x", { imgae = "y" }] # here', "Did you mean 'image'"),
        (f'answer = "A"\noptions = ["x", {PLOT.format("Up.", "x")}] # here', "every option"),
        ('entries = ["a"]\nanswer = [1, 2] # here', "the answer has 2"),
        ('answer = 1\nslips = [{ answer = "1.0", advice = "No." }] # here', "marked right"),
        ("answer = [1, 2]\nalso = [[1, 2, 3]] # here", "another shape"),
        ("answer = 1\nhint = 'It is $x.' # here", "never closed"),
        ('answer = 1\nsolution = "$\\frac{1}{2}$" # here', "read as an escape"),
        ("answer = 1\nlines = 3 # here", "Only a written part"),
        ('rubric = [{ text = "a" }]\nsolution = "b"\nanswer = 1 # here', "takes no answer"),
        ('rubric = [{ text = "a" }]\nsolution = "b"\npoints = 2 # here', "add up to 1"),
        ('solution = "b"\nrubric = [{ txet = "a" }] # here', "Did you mean 'text'"),
        ('solution = "b"\naxes = { x = [1, 0], y = [0, 1] } # here', "the lower one first"),
        ("answer = 1\nexplain = true # here", "no model answer"),
        ('answer = 1\nkind = "essay" # here', "or written"),
        ("answer = 1\ntable = [\n[1, 2],\n[3], # here\n]", "This row has 1 cells"),
        ("answer = 1\nplot = { x = [0, 1], y = [0, 1] } # here", "Add alt"),
        (
            'answer = 1\nalt = "a"\nplot = { x = [0, 1], y = [0, 1], curves = ["t"] } # here',
            "has t",
        ),
    ],
)
def test_a_mistake_in_a_part_gets_its_line_and_cause(keys, cause):
    assert cause in blamed(PART + keys)


def test_a_part_with_nothing_to_mark_it_by_is_refused():
    assert "needs an answer, or a rubric" in blamed(PART.replace("parts]]", "parts]] # here"))
    assert "takes no count" in blamed(SHOWN.format("count = 2 # here"))


def test_an_image_is_checked_for_type_and_size(monkeypatch):
    PIL.Image.new("1", (6001, 2)).save("wide.png")
    PIL.Image.new("L", (9, 9)).save("gif.png", "GIF")
    PIL.Image.effect_noise((99, 99), 50).save("whole.png")
    Path("cut.png").write_bytes(Path("whole.png").read_bytes()[:500])
    whole = Path("whole.png").read_bytes()
    Path("spoilt.png").write_bytes(whole[:100] + bytes(200) + whole[300:])
    PIL.Image.open("whole.png").save("whole.jpg")
    Path("cut.jpg").write_bytes(Path("whole.jpg").read_bytes()[:900])
    Path("drawing.svg").write_text("<svg/>", "utf-8")
    Path("big.png").write_bytes(bytes(images.MAX_BYTES + 1))
    causes = {
        "wide.png": "6,000 pixels",
        "gif.png": "not a PNG or JPEG",
        "drawing.svg": "not a PNG or JPEG",
        "cut.png": "damaged",
        "spoilt.png": "damaged",
        "cut.jpg": "damaged",
        "big.png": "limit of 2 MB",
        "absent.png": "no file",
        "x" * 900: "no file",
    }
    assert all(cause in blamed(IMAGE.format(name)) for name, cause in causes.items())
    monkeypatch.setattr(images, "MAX_TOTAL_BYTES", 12_000)
    once = IMAGE.format("whole.png")
    assert "in all" in blamed(once.replace(" # here", "") + once)


def test_an_image_cannot_be_outside_the_blueprint_s_folder(folder):
    PIL.Image.new("L", (9, 9)).save(outside := folder.parent / "private.png")
    Path("link.png").symlink_to(outside)
    for name in ("../private.png", "..\\\\private.png", outside.as_posix(), "link.png"):
        assert "outside the blueprint's folder" in blamed(IMAGE.format(name))


def test_a_file_of_questions_stands_in_order_with_images_from_its_own_folder():
    Path("more").mkdir()
    PIL.Image.new("L", (9, 7)).save("more/a.png")
    Path("more/q.toml").write_text(IMAGE.format("a.png") + PART + "answer = 2", "utf-8")
    plan = f'{PART}answer = 0\n[[problems]]\nsection = "B"\nfile = "more/q.toml"\n{PART}answer = 3'
    problems = exam_of(plan).problems
    assert [problem.parts[0].key for problem in problems] == ["0", "1", "2", "3"]
    assert [bool(problem.heading) for problem in problems] == [False, True, False, False]
    assert problems[1].stem[0].height == 7

    Path("more/q.toml").write_text(PART + 'answer = "?!"', "utf-8")
    assert refused(plan).startswith(f"{Path('more/q.toml')}, line 4: ")
    Path("more/q.toml").write_text('\n[[problems]]\nfile = "q.toml"', "utf-8")
    assert "line 2: A file of questions holds your own alone" in refused(plan)
    assert "outside" in blamed('[[problems]]\nfile = "../q.toml" # here')


def test_the_questions_in_files_count_towards_the_size_of_an_exam(monkeypatch):
    monkeypatch.setattr(rules, "MAX_PROBLEMS", 3)
    Path("q.toml").write_text(f"{PART}answer = 1\n" * 2, "utf-8")
    assert "at most 3 problems" in refused('[[problems]]\nfile = "q.toml"\n' * 2)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (f"options = {[*range(26)]}\nanswer = 3", "at most 25 options"),
        ('kind = "label"\noptions = ["yes", "don\'t know"]\nanswer = "don\'t know"', "leave yours"),
    ],
)
def test_a_part_that_cannot_take_dont_know_is_refused(keys, cause):
    plan = PART.replace("[[problems]]", "[[problems]] # here") + keys
    assert cause in blamed(f"[choices]\ndont_know = true\n{plan}")


@pytest.mark.parametrize(
    "keys",
    ['answer = "10^320"', 'answer = "[1, -10^300]"', 'answer = "[1e-320, pi]"\nkind = "direction"'],
)
def test_an_answer_too_large_for_an_option_is_refused(keys):
    plan = PART.replace("[[problems]]", "[[problems]] # here") + keys
    assert "up to 10^250" in blamed(f"{plan}\nmultiple_choice = true")


def test_a_huge_slip_or_earlier_answer_does_not_stop_multiple_choice():
    second = PART.removeprefix("[[problems]]") + "answer = 5\nmultiple_choice = true\n"
    slip = 'slips = [{ answer = "10^320", advice = "Too large." }]'
    (_, part) = exam_of(f'{PART}answer = "10^320/3"{second}{slip}').problems[0].parts
    assert (len(part.form.options), part.slips) == (4, ())


def test_a_whole_class_can_sit_an_exam_of_own_questions_and_gain_a_student():
    plan = PART + "answer = 7\n" + PART + "answer = 12\nmultiple_choice = true"
    Path("plan.toml").write_text(plan, "utf-8")
    for count in (3, 4):
        write_csv("roster.csv", [["id"], *([f"s{n}"] for n in range(count))])
        run("generate --blueprint plan.toml --roster roster.csv --format html -o class")
    sheets = exams("class")
    assert len({exam.code for exam in sheets.values()}) == 4
    assert all(exam.problems == sheets["s0"].problems for exam in sheets.values())
    Path("in").mkdir()
    for student, exam in sheets.items():
        Path(f"in/{student}.txt").write_text(answer_text(exam.code, {"1a": "7"}), "utf-8")
    graded = run("grade in --key class/private --json")
    rows = json.loads(graded.stdout)["students"]
    assert ([(row["status"], row["score"]) for row in rows], graded.stderr) == (
        [("graded", 1)] * 4,
        "",
    )


def test_a_family_s_options_can_be_figures():
    up, down = (figure(Axes((0, 1), (0, 1), curves=(f,)), f"Is ${f}.") for f in ("x", "1 - x"))
    q = Question()
    q.ask("falling", "Which falls?", down, kind=choice([up, down]))
    (step,) = q.steps
    assert (step.kind.text(step.key), step.form.pictures) == ("B", (up, down))
    assert plain(step.form.choices[0]) == "Is $x."
    with pytest.raises(FamilyError, match="all texts or all figures"):
        choice([up, "Neither"])
