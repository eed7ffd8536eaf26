-- Times are seconds since 1970, and points are exact fractions such as 3/2.

-- A round of practice, a mock exam, or a graded exam that was added.
CREATE TABLE IF NOT EXISTS round (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL,         -- names the request that began it, or is an added exam's code
    kind TEXT NOT NULL,          -- practice, mock or exam
    scope TEXT NOT NULL,         -- JSON: course, topics, families
    minutes INTEGER NOT NULL,
    started REAL NOT NULL,
    finished REAL,
    seed TEXT NOT NULL,
    owner TEXT NOT NULL,         -- who also owns its attempts
    UNIQUE (owner, token)
);

CREATE TABLE IF NOT EXISTS attempt (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round INTEGER NOT NULL REFERENCES round,
    position INTEGER NOT NULL,
    family TEXT NOT NULL,
    topic TEXT NOT NULL,
    title TEXT NOT NULL,
    reason TEXT NOT NULL,
    asked INTEGER NOT NULL,      -- how many of its parts, from the first
    started REAL NOT NULL,
    problem TEXT NOT NULL,       -- JSON, as in a key file
    UNIQUE (round, position)
);

-- What stands in a part's box, and has not been marked.
CREATE TABLE IF NOT EXISTS draft (
    attempt INTEGER NOT NULL REFERENCES attempt,
    part INTEGER NOT NULL,
    typed TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (attempt, part)
);

CREATE TABLE IF NOT EXISTS hint (
    attempt INTEGER NOT NULL REFERENCES attempt,
    part INTEGER NOT NULL,
    PRIMARY KEY (attempt, part)
);

CREATE TABLE IF NOT EXISTS answer (
    attempt INTEGER NOT NULL REFERENCES attempt,
    part INTEGER NOT NULL,
    typed TEXT NOT NULL,
    read_as TEXT NOT NULL,
    read_latex TEXT NOT NULL,
    verdict TEXT NOT NULL,
    score TEXT NOT NULL,
    max_score TEXT NOT NULL,
    slip TEXT,
    message TEXT NOT NULL,
    tests TEXT NOT NULL,         -- JSON: the slips that this part can show
    at REAL NOT NULL,
    try INTEGER NOT NULL,        -- from 1, which is the one that counts
    PRIMARY KEY (attempt, part, try)
);

-- A part whose first answer was wrong, and whose key waits for a second try.
CREATE TABLE IF NOT EXISTS retry (
    attempt INTEGER PRIMARY KEY REFERENCES attempt,
    part INTEGER NOT NULL
);

-- The rubric lines that a student ticked for their own written answer.
CREATE TABLE IF NOT EXISTS self_mark (
    attempt INTEGER NOT NULL REFERENCES attempt,
    part INTEGER NOT NULL,
    lines TEXT NOT NULL,         -- JSON: their places in the rubric, from 0
    score TEXT NOT NULL,
    PRIMARY KEY (attempt, part)
);

-- The whole exam behind a round, if it came from a blueprint or was added.
CREATE TABLE IF NOT EXISTS sheet (
    round INTEGER PRIMARY KEY REFERENCES round,
    exam TEXT NOT NULL           -- JSON, as in a key file
);

-- Which problem of its round's sheet an attempt is, or is another draw of.
CREATE TABLE IF NOT EXISTS place (
    attempt INTEGER PRIMARY KEY REFERENCES attempt,
    number INTEGER NOT NULL
);

-- The course and the topics that a student has chosen.
CREATE TABLE IF NOT EXISTS syllabus (
    owner TEXT PRIMARY KEY,
    scope TEXT NOT NULL          -- JSON: course, topics
);

-- The exam that a student is preparing for.
CREATE TABLE IF NOT EXISTS goal (
    owner TEXT PRIMARY KEY,
    exam TEXT NOT NULL           -- JSON: its day, the minutes a day, and any blueprint's families
);
