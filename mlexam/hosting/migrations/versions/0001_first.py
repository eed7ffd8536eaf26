"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "1", None


def upgrade() -> None:
    op.create_table(
        "course",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("zone", sa.Text(), nullable=False),
        sa.Column("practice", sa.Text(), nullable=True),
        sa.Column("weights", sa.Text(), nullable=False),
        sa.Column("is_demo", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_course"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "goal",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("exam", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", name="pk_goal"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "person",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("makes_courses", sa.Boolean(), nullable=False),
        sa.Column("link", sa.Text(), nullable=True),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_person"),
        sa.UniqueConstraint("link", name="uq_person_link"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "round",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("finished", sa.Double(), nullable=True),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_round"),
        sa.UniqueConstraint("owner", "token", name="uq_round_owner_token"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "syllabus",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", name="pk_syllabus"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "assignment",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("policy", sa.Text(), nullable=False),
        sa.Column("deal", sa.Text(), nullable=False),
        sa.Column("beside", sa.Text(), nullable=False),
        sa.Column("has_banks", sa.Boolean(), nullable=False),
        sa.Column("sample", sa.Text(), nullable=True),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("points", sa.Text(), nullable=False),
        sa.Column("is_published", sa.Boolean(), nullable=False),
        sa.Column("released", sa.Text(), nullable=False),
        sa.Column("wants_sheets", sa.Boolean(), nullable=False),
        sa.Column("fault", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("is_stale", sa.Boolean(), nullable=False),
        sa.Column("trial", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name="fk_assignment_course_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_assignment"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_assignment_course_id", "assignment", ["course_id"], unique=False)
    op.create_table(
        "attempt",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("asked", sa.Integer(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["round"], ["round.id"], name="fk_attempt_round", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_attempt"),
        sa.UniqueConstraint("round", "position", name="uq_attempt_round_position"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "member",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("extra_time", sa.Integer(), nullable=False),
        sa.Column("is_active", sa.Boolean(), nullable=False),
        sa.Column("mail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name="fk_member_course_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["person.id"], name="fk_member_person_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_member"),
        sa.UniqueConstraint("course_id", "key", name="uq_member_course_id_key"),
        sa.UniqueConstraint("person_id", "course_id", name="uq_member_person_id_course_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_member_mail", "member", ["mail"], unique=False)
    op.create_table(
        "sheet",
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("exam", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["round"], ["round.id"], name="fk_sheet_round", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("round", name="pk_sheet"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "answer",
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.Column("read_as", sa.Text(), nullable=False),
        sa.Column("read_latex", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("score", sa.Text(), nullable=False),
        sa.Column("max_score", sa.Text(), nullable=False),
        sa.Column("slip", sa.Text(), nullable=True),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("tests", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("try", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempt.id"], name="fk_answer_attempt", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt", "part", "try", name="pk_answer"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "draft",
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempt.id"], name="fk_draft_attempt", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt", "part", name="pk_draft"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "hint",
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempt.id"], name="fk_hint_attempt", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt", "part", name="pk_hint"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "place",
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempt.id"], name="fk_place_attempt", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt", name="pk_place"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "retry",
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempt.id"], name="fk_retry_attempt", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt", name="pk_retry"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "self_mark",
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("lines", sa.Text(), nullable=False),
        sa.Column("score", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempt.id"], name="fk_self_mark_attempt", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt", "part", name="pk_self_mark"),
        sqlite_autoincrement=False,
    )
    op.create_table(
        "sitting",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("is_trial", sa.Boolean(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("started", sa.Double(), nullable=True),
        sa.Column("handed_in", sa.Double(), nullable=True),
        sa.Column("due", sa.Double(), nullable=True),
        sa.Column("extra", sa.Integer(), nullable=False),
        sa.Column("extra_percent", sa.Integer(), nullable=False),
        sa.Column("until", sa.Double(), nullable=True),
        sa.Column("is_excused", sa.Boolean(), nullable=False),
        sa.Column("ends", sa.Double(), nullable=False),
        sa.Column("is_over", sa.Boolean(), nullable=False),
        sa.Column("edits", sa.Integer(), nullable=False),
        sa.Column("is_stale", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignment.id"],
            name="fk_sitting_assignment_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["member_id"], ["member.id"], name="fk_sitting_member_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_sitting"),
        sa.UniqueConstraint(
            "assignment_id", "member_id", name="uq_sitting_assignment_id_member_id"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sitting_is_over_ends", "sitting", ["is_over", "ends"], unique=False)
    op.create_index("ix_sitting_is_stale", "sitting", ["is_stale"], unique=False)
    op.create_index("ix_sitting_member_id", "sitting", ["member_id"], unique=False)
    op.create_table(
        "appeal",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("reply", sa.Text(), nullable=False),
        sa.Column("replied_by", sa.Text(), nullable=False),
        sa.Column("replied_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_appeal_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_appeal"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_appeal_sitting_id", "appeal", ["sitting_id"], unique=False)
    op.create_table(
        "decided",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("made_on", sa.Integer(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("undone_by", sa.Text(), nullable=True),
        sa.Column("undone_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignment.id"],
            name="fk_decided_assignment_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_decided_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_decided"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_decided_assignment_id", "decided", ["assignment_id"], unique=False)
    op.create_index("ix_decided_sitting_id", "decided", ["sitting_id"], unique=False)
    op.create_table(
        "drawn",
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("exam", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_drawn_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sitting_id", name="pk_drawn"),
    )
    op.create_table(
        "mark",
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("score", sa.Text(), nullable=True),
        sa.Column("most", sa.Text(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_mark_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sitting_id", name="pk_mark"),
    )
    op.create_table(
        "redrawn",
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("draw", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_redrawn_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sitting_id", "number", "draw", name="pk_redrawn"),
    )
    op.create_table(
        "response",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("draw", sa.Integer(), nullable=False),
        sa.Column("act", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("typed_at", sa.Double(), nullable=False),
        sa.Column("told", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_response_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_response"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_response_sitting_id_part_id", "response", ["sitting_id", "part", "id"], unique=False
    )
    op.create_table(
        "working",
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_working_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sitting_id", "basis", name="pk_working"),
    )
    op.create_table(
        "written_mark",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sitting_id", sa.Integer(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sitting_id"], ["sitting.id"], name="fk_written_mark_sitting_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_written_mark"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_written_mark_sitting_id", "written_mark", ["sitting_id"], unique=False)
