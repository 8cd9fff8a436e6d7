-- +goose Up
CREATE TABLE events (
    position   bigint PRIMARY KEY,
    stream     text COLLATE "C" NOT NULL,
    version    integer NOT NULL,
    type       text NOT NULL,
    schema     integer NOT NULL,
    time       timestamptz NOT NULL,
    actor_kind text NOT NULL,
    actor_id   text NOT NULL,
    scope      text COLLATE "C",
    turn       text,
    cause      bigint,
    key        text COLLATE "C",
    data       json NOT NULL, -- Not jsonb, which would change the bytes that were hashed.
    body       bytea,
    body_hash  bytea,
    hash       bytea NOT NULL,
    append_id  bigint,        -- No part of the event: it lets append_events recognise a resend.
    UNIQUE (stream, version)
);

CREATE INDEX events_scope ON events (scope, position) WHERE scope IS NOT NULL;
CREATE UNIQUE INDEX events_key ON events (key) WHERE key IS NOT NULL;

-- The planner's statistics would keep samples of purged bodies.
ALTER TABLE events ALTER COLUMN body SET STATISTICS 0;

-- Bodies are compressed while the append holds the log's lock, and lz4 is several times faster than the default.
-- +goose StatementBegin
DO $$
BEGIN
    EXECUTE 'ALTER TABLE events ALTER body SET COMPRESSION lz4';
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- PostgreSQL was built without it.
END
$$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        OLD.body := NULL;
        IF NEW *= OLD THEN -- Compares the stored bytes; json has no equality.
            RETURN NEW;
        END IF;
    END IF;
    RAISE EXCEPTION 'the log is append-only: % refused', TG_OP
        USING HINT = 'The only change allowed is to set a body to NULL.';
END
$$;
-- +goose StatementEnd

CREATE TRIGGER only_purge BEFORE UPDATE ON events
    FOR EACH ROW EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_remove BEFORE DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
