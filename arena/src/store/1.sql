-- "Bone", so that the file can be told from other programs' databases.
PRAGMA application_id = 0x426F6E65;

CREATE TABLE tournaments (
    id                  INTEGER PRIMARY KEY AUTOINCREMENT,
    created_ms          INTEGER NOT NULL,  -- since 1970, UTC
    rules               TEXT    NOT NULL,
    matches_per_pairing INTEGER NOT NULL CHECK (matches_per_pairing > 0),
    seed                TEXT    NOT NULL,  -- decimal, up to 128 bits
    move_time_ms        INTEGER NOT NULL,
    stop_reason         TEXT               -- why its last run ended early, if that run could say
) STRICT;

CREATE TABLE entrants (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    position   INTEGER NOT NULL,           -- the order of entry, from 0
    name       TEXT    NOT NULL,
    agent      TEXT    NOT NULL,
    version    TEXT    NOT NULL,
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
    PRIMARY KEY (tournament, position),
    FOREIGN KEY (tournament, a) REFERENCES entrants,
    FOREIGN KEY (tournament, b) REFERENCES entrants
) STRICT, WITHOUT ROWID;

-- The key gives every deal, and the choices every event that the rules do not force.
CREATE TABLE matches (
    tournament   INTEGER NOT NULL REFERENCES tournaments,
    number       INTEGER NOT NULL,         -- pairing's position * matches_per_pairing + index
    key          BLOB    NOT NULL,
    choices      BLOB    NOT NULL,         -- one byte each: an index into the legal moves
    winner       INTEGER NOT NULL CHECK (winner IN (0, 1)),  -- a side
    fault_kind   TEXT,                     -- set if the seat to move after the last choice forfeited
    fault_detail TEXT,
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;
