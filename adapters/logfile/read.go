package logfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/audit"
	"github.com/turnlog/turnlog/domain/savedtext"
)

// maxLine has room for the largest data and the largest body, with every byte of that escaped.
const maxLine = 64 << 20

// Read yields an export's entries. A line that is not an event, and an end that does not match the
// closing line, are an *audit.Fault. A byte order mark, CRLF and blank lines make no difference.
func Read(r io.Reader) audit.Entries {
	return func(yield func(domain.Entry, error) bool) {
		lines := bufio.NewScanner(savedtext.NewReader(r))
		lines.Buffer(make([]byte, bufferSize), maxLine+len("\n"))
		lines.Split(splitLines())
		if err := scan(lines, func(e domain.Entry) bool { return yield(e, nil) }); err != nil {
			yield(domain.Entry{}, err)
		}
	}
}

// splitLines is bufio.ScanLines, which by itself would search a long line anew after each read.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

func scan(lines *bufio.Scanner, take func(domain.Entry) bool) error {
	var read Closing
	closed := false
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		switch {
		case len(line) == 0:
		case closed:
			return audit.FaultAt(read.Count+1, "line %d comes after the closing line", number)
		case gjson.GetBytes(line, "position").Exists() || !gjson.GetBytes(line, "count").Exists():
			entry, err := parseEvent(line)
			if err != nil {
				return audit.FaultAt(read.Count+1, "line %d is not an event of an export: %v", number, err)
			}
			if read = (Closing{read.Count + 1, entry.Hash}); !take(entry) {
				return nil
			}
		default:
			if err := checkClosing(line, read); err != nil {
				return err
			}
			closed = true
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return audit.FaultAt(read.Count+1, "its line is longer than %d MiB, which no event's is", maxLine>>20)
	case err == nil && !closed:
		return audit.FaultAt(read.Count+1, "the export ends there without its closing line, so it was cut off")
	default:
		return err
	}
}

func checkClosing(line []byte, read Closing) error {
	var closing Closing
	switch err := parse(line, &closing, closingFields); {
	case err != nil:
		return audit.FaultAt(read.Count+1, "the closing line cannot be read: %v", err)
	case closing.Count != read.Count:
		return audit.FaultAt(max(0, min(closing.Count, read.Count))+1, "the closing line counts %d events, but the export holds %d", closing.Count, read.Count)
	case closing.Head != read.Head:
		return audit.FaultAt(read.Count, "the closing line has another hash for the last event")
	}
	return nil
}

func parseEvent(line []byte) (domain.Entry, error) {
	var e event
	if err := parse(line, &e, eventFields); err != nil {
		return domain.Entry{}, err
	}
	if err := onlyFields(gjson.GetBytes(line, "actor"), actorFields); err != nil {
		return domain.Entry{}, err
	}
	at, err := time.Parse(audit.TimeLayout, e.Time)
	switch {
	case err != nil || at.Format(audit.TimeLayout) != e.Time:
		return domain.Entry{}, errors.New("its time is not UTC with six decimals")
	case e.Body != nil && e.Binary != nil:
		return domain.Entry{}, errors.New("it has two bodies")
	case e.Body != nil:
		e.Binary = []byte(*e.Body)
	}
	return domain.Entry{
		Position: e.Position, Stream: e.Stream, Version: e.Version, Type: e.Type, Schema: e.Schema, Time: at, Actor: e.Actor,
		Scope: e.Scope, Turn: e.Turn, Cause: e.Cause, Key: e.Key, Data: e.Data, Body: e.Binary, BodyHash: e.BodyHash, Hash: e.Hash,
	}, nil
}

func parse(line []byte, into any, fields []string) error {
	if !utf8.Valid(line) || line[0] != '{' {
		return errors.New("it is not a JSON object in UTF-8")
	}
	err := json.Unmarshal(line, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("its field %q cannot hold this %.40s", wrong.Field, wrong.Value)
	}
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		return errors.New(savedtext.JSONFault(string(line), err).Message)
	}
	if err != nil {
		return err
	}
	return onlyFields(gjson.ParseBytes(line), fields)
}

// onlyFields refuses what encoding/json would pass over: a name that is unknown, repeated or in
// another case. With one of those, a line could show other readers what was never verified.
func onlyFields(object gjson.Result, fields []string) error {
	seen := make([]bool, len(fields))
	for name := range object.ForEach {
		at := slices.Index(fields, name.Str)
		if at < 0 {
			return fmt.Errorf("its field %.40q is unknown; it was added, or a newer Turnlog wrote it", name.Str)
		}
		if seen[at] {
			return fmt.Errorf("it has the field %q twice", name.Str)
		}
		seen[at] = true
	}
	return nil
}

var eventFields, actorFields, closingFields = fieldsOf[event](), fieldsOf[domain.Actor](), fieldsOf[Closing]()

func fieldsOf[T any]() (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}
