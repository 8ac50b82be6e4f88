-- Its own time limit for each call; NULL if that is the tournament's.
ALTER TABLE entrants ADD COLUMN move_time_ms INTEGER;
-- Whether it is one of those whose pairings alone are played. So is the one that `tournaments.gauntlet` names.
ALTER TABLE entrants ADD COLUMN runs_gauntlet INTEGER NOT NULL DEFAULT 0;

ALTER TABLE tournaments ADD COLUMN label TEXT NOT NULL DEFAULT '';
-- It is never resumed, so its seed may be shown.
ALTER TABLE tournaments ADD COLUMN is_closed INTEGER NOT NULL DEFAULT 0;

ALTER TABLE games ADD COLUMN user TEXT COLLATE NOCASE;
ALTER TABLE games ADD COLUMN is_resigned INTEGER NOT NULL DEFAULT 0;

-- Other tables name a user without referring to this one, since what they made outlasts their removal.
CREATE TABLE users (
    name       TEXT    PRIMARY KEY COLLATE NOCASE,
    role       TEXT    NOT NULL,
    token_hash BLOB    NOT NULL UNIQUE,    -- SHA-256; a token is 256 random bits, so it needs no salt
    created_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE leagues (
    id                  INTEGER PRIMARY KEY AUTOINCREMENT,
    name                TEXT    NOT NULL UNIQUE COLLATE NOCASE,
    created_ms          INTEGER NOT NULL,
    rules               TEXT    NOT NULL,
    matches_per_pairing INTEGER NOT NULL,
    move_time_ms        INTEGER NOT NULL,
    agent_memory        INTEGER NOT NULL,
    closes_ms           INTEGER,
    state               TEXT    NOT NULL DEFAULT 'open',
    is_served           INTEGER NOT NULL DEFAULT 0,
    problem             TEXT               -- what kept it from going on, when it was last tried
) STRICT;

CREATE TABLE entries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    league     INTEGER NOT NULL REFERENCES leagues,
    name       TEXT    NOT NULL COLLATE NOCASE,
    owner      TEXT    COLLATE NOCASE,
    is_anchor  INTEGER NOT NULL DEFAULT 0,
    is_retired INTEGER NOT NULL DEFAULT 0,
    UNIQUE (league, name)
) STRICT;

CREATE TABLE code (
    hash          TEXT    NOT NULL UNIQUE, -- the SHA-256 of `folder`, in hexadecimal
    needs_sandbox INTEGER NOT NULL,        -- it came through a server, or with --sandbox
    folder        BLOB    NOT NULL         -- a boneyard.league.v1.Folder, with its files by path
) STRICT;

CREATE TABLE versions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    entry        INTEGER NOT NULL REFERENCES entries,
    number       INTEGER NOT NULL,
    submitted_ms INTEGER NOT NULL,
    hash         TEXT REFERENCES code (hash),
    agent        TEXT,                     -- as it is entered, for one that has no code
    state        TEXT    NOT NULL,
    turn         INTEGER,                  -- it rises with each version that is taken up
    problem      TEXT,
    log          TEXT    NOT NULL DEFAULT '',
    UNIQUE (entry, number),
    CHECK ((hash IS NULL) != (agent IS NULL))
) STRICT;
CREATE INDEX versions_by_state ON versions (state);

-- A league's tournament gets these in the transaction that makes it, so no pairing is played twice.
ALTER TABLE tournaments ADD COLUMN league INTEGER REFERENCES leagues;
ALTER TABLE tournaments ADD COLUMN is_final INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN league_version INTEGER REFERENCES versions;
ALTER TABLE entrants ADD COLUMN owner TEXT;
CREATE INDEX tournaments_by_league ON tournaments (league) WHERE league IS NOT NULL;
CREATE INDEX entrants_by_version ON entrants (league_version) WHERE league_version IS NOT NULL;
