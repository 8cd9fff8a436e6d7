-- +goose Up
CREATE TABLE checkpoints (
    kind     text NOT NULL CHECK (kind IN ('projection', 'reactor', 'relay')),
    name     text NOT NULL,
    version  integer,         -- Of the fold that wrote a projection's tables; NULL if several did.
    position bigint NOT NULL, -- The last event handled.
    failure  text,            -- Why the events after it could not be handled.
    PRIMARY KEY (kind, name)
) WITH (fillfactor = 20); -- Room to rewrite each row within its page.
