-- "Bone", so that the file can be told from other programs' databases.
PRAGMA application_id = 0x426F6E65;

CREATE TABLE tournaments (
    id                  INTEGER PRIMARY KEY AUTOINCREMENT,
    created_ms          INTEGER NOT NULL,  -- since 1970, UTC
    request_id          TEXT UNIQUE,
    rules               TEXT    NOT NULL,
    matches_per_pairing INTEGER NOT NULL CHECK (matches_per_pairing > 0),
    seed                TEXT    NOT NULL,  -- decimal, up to 128 bits
    move_time_ms        INTEGER NOT NULL,
    gauntlet            INTEGER,           -- the entrant that is in every pairing
    -- The rest describe its last run. NULL options have their defaults.
    max_batch           INTEGER,
    concurrency         INTEGER,
    withdraw_after_ms   INTEGER,
    stop_time_ms        INTEGER,
    is_distributed      INTEGER NOT NULL DEFAULT 0,
    server_resumes      INTEGER NOT NULL DEFAULT 0,  -- a server ran it, and nobody meant it to stop
    stop_reason         TEXT               -- why it ended early, if it could say
) STRICT;

-- A sequential test of entrant 0 against entrant 1. Its verdict follows from the pairing's totals.
CREATE TABLE comparisons (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments,
    elo0       REAL NOT NULL,
    elo1       REAL NOT NULL,
    alpha      REAL NOT NULL,
    beta       REAL NOT NULL
) STRICT;

CREATE TABLE entrants (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    position   INTEGER NOT NULL,           -- the order of entry, from 0
    name       TEXT    NOT NULL,
    agent      TEXT    NOT NULL,
    recipe     TEXT,                       -- how a local resume finds it; never a secret
    own_name   TEXT,                       -- with `version`, its first answer to Describe
    version    TEXT,
    changed_to TEXT,                       -- the last different answer
    withdrawn  TEXT,                       -- why the last run went on without it
    decisions  INTEGER NOT NULL DEFAULT 0,
    think_ns   INTEGER NOT NULL DEFAULT 0,
    worst_ns   INTEGER NOT NULL DEFAULT 0, -- its longest call
    PRIMARY KEY (tournament, position),
    UNIQUE (tournament, name)
) STRICT, WITHOUT ROWID;

-- The totals change in the same transaction as the matches, so standings never scan those.
CREATE TABLE pairings (
    tournament INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    a          INTEGER NOT NULL,           -- the entrant whose name sorts first
    b          INTEGER NOT NULL,
    wins_a     INTEGER NOT NULL DEFAULT 0,
    wins_b     INTEGER NOT NULL DEFAULT 0,
    forfeits_a INTEGER NOT NULL DEFAULT 0,
    forfeits_b INTEGER NOT NULL DEFAULT 0,
    streak_a   INTEGER NOT NULL DEFAULT 0, -- its latest time-out or crash forfeits in a row
    streak_b   INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament, position),
    FOREIGN KEY (tournament, a) REFERENCES entrants,
    FOREIGN KEY (tournament, b) REFERENCES entrants
) STRICT, WITHOUT ROWID;

CREATE TABLE fault_counts (
    tournament  INTEGER NOT NULL,
    entrant     INTEGER NOT NULL,
    kind        TEXT    NOT NULL,
    count       INTEGER NOT NULL,
    first_match INTEGER NOT NULL,
    PRIMARY KEY (tournament, entrant, kind),
    FOREIGN KEY (tournament, entrant) REFERENCES entrants
) STRICT, WITHOUT ROWID;

CREATE TABLE workers (
    id         INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    name       TEXT    NOT NULL,
    matches    INTEGER NOT NULL DEFAULT 0,
    is_live    INTEGER NOT NULL DEFAULT 0, -- it means nothing unless the tournament is running
    problem    TEXT,                       -- why it is refused, or lacks an agent
    UNIQUE (tournament, name)
) STRICT;

-- The key gives every deal, and the choices every event that the rules do not force.
CREATE TABLE matches (
    tournament   INTEGER NOT NULL REFERENCES tournaments,
    number       INTEGER NOT NULL,         -- pairing's position * matches_per_pairing + index
    key          BLOB    NOT NULL,
    choices      BLOB    NOT NULL,         -- one byte each: an index into the legal moves
    winner       INTEGER NOT NULL CHECK (winner IN (0, 1)),  -- a side
    fault_kind   TEXT,                     -- set if the seat to move after the last choice forfeited
    fault_detail TEXT,
    worker       INTEGER REFERENCES workers,  -- NULL if the arena played it
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;

-- Matches between a person and an agent. A finished one is also a tournament of one match.
CREATE TABLE games (
    id           TEXT    PRIMARY KEY,
    created_ms   INTEGER NOT NULL,
    rules        TEXT    NOT NULL,
    seed         TEXT    NOT NULL,
    move_time_ms INTEGER NOT NULL,
    person       TEXT    NOT NULL,
    name         TEXT    NOT NULL,         -- this column to `worst_ns` are the agent's, as in `entrants`
    agent        TEXT    NOT NULL,
    own_name     TEXT,
    version      TEXT,
    changed_to   TEXT,
    decisions    INTEGER NOT NULL,
    think_ns     INTEGER NOT NULL,
    worst_ns     INTEGER NOT NULL,
    choices      BLOB    NOT NULL,
    tournament   INTEGER UNIQUE REFERENCES tournaments
) STRICT, WITHOUT ROWID;
