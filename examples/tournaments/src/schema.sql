CREATE TABLE tournaments (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    game      TEXT NOT NULL,
    max_teams INTEGER NOT NULL,
    is_public INTEGER NOT NULL,
    organiser TEXT NOT NULL
);
CREATE TABLE teams (
    id            INTEGER PRIMARY KEY,
    tournament_id INTEGER NOT NULL,
    name          TEXT NOT NULL
);
CREATE TABLE matches (
    id            INTEGER PRIMARY KEY,
    tournament_id INTEGER NOT NULL,
    home_team_id  INTEGER NOT NULL,
    away_team_id  INTEGER NOT NULL,
    home_score    INTEGER NOT NULL,
    away_score    INTEGER NOT NULL
);
