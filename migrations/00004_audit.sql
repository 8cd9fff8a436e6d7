-- +goose Up
-- Places in the log that belong to this database and not to the log, so an export has none of them.
CREATE TABLE marks (
    name     text PRIMARY KEY,
    position bigint NOT NULL
);

-- A purge and its event are one transaction, so no snapshot has either without the other.
-- +goose StatementBegin
CREATE FUNCTION erase_bodies() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE events SET body = NULL
    WHERE position = ANY (ARRAY(SELECT json_array_elements_text(NEW.data -> 'positions')::bigint))
      AND position < NEW.position AND body IS NOT NULL;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER purge AFTER INSERT ON events
    FOR EACH ROW WHEN (NEW.type = 'log.purged') EXECUTE FUNCTION erase_bodies();
