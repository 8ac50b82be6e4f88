-- Its own time limit for each call; NULL if that is the tournament's.
ALTER TABLE entrants ADD COLUMN move_time_ms INTEGER;
