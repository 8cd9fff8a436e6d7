package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/turnlog/turnlog/domain/savedtext"
)

const (
	maxKeys     = 10_000
	maxKeyDepth = 16
)

// decodeTOML fills a struct. Every error is a *savedtext.Fault in the file's own words.
func decodeTOML(text string, into any) error {
	source := []byte(text)
	check := tomlCheck{text: text, spellings: map[string]string{}}
	if fault := check.document(source, reflect.TypeOf(into)); fault != nil {
		return fault
	}
	err := toml.Unmarshal(source, into)
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return &savedtext.Fault{Line: line, Message: strings.TrimPrefix(malformed.Error(), "toml: ")}
	}
	return err
}

// tomlCheck holds each key and value against the Go type that it is read into. The decoder's own
// checks speak of Go's types, and take time and memory by the square of the unknown keys.
type tomlCheck struct {
	text      string
	spellings map[string]string // Of the keys so far, by how they are read.
	count     int
}

// place is a key from the top of the file.
type place struct {
	written, read []string
	into          reflect.Type
	offset        int
}

func (p place) name() string { return fmt.Sprintf("%.200s", strings.Join(p.written, ".")) }

func (c *tomlCheck) document(source []byte, into reflect.Type) (fault *savedtext.Fault) {
	var parser unstable.Parser
	top := place{into: into.Elem()}
	table := top
	for parser.Reset(source); fault == nil && parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			fault = c.pair(table, node)
		} else if table, fault = c.key(top, node); fault == nil {
			fault = c.fits(table, node.Kind)
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		offset := min(cap(source)-cap(syntax.Highlight), len(source))
		return savedtext.SyntaxFault(c.text, offset, "this is not TOML: "+syntax.Message)
	}
	return fault
}

// key refuses one that is unknown, since a misspelt "gates" would let everything land unchecked.
func (c *tomlCheck) key(at place, node *unstable.Node) (place, *savedtext.Fault) {
	for parts := node.Key(); parts.Next(); {
		written := string(parts.Node().Data)
		table := at.into
		read, into := member(table, written)
		at = place{append(slices.Clip(at.written), written), append(slices.Clip(at.read), read), into, int(parts.Node().Raw.Offset)}
		switch c.count++; {
		case into == nil:
			return at, c.fault(at, "unknown key %q%s", at.name(), listKeys(table))
		case len(at.written) > maxKeyDepth:
			return at, c.fault(at, "keys are nested more than %d deep", maxKeyDepth)
		case c.count > maxKeys:
			return at, c.fault(at, "the file has more than %d keys", maxKeys)
		}
	}
	return at, nil
}

func (c *tomlCheck) pair(table place, node *unstable.Node) *savedtext.Fault {
	at, fault := c.key(table, node)
	if fault != nil {
		return fault
	}
	if at.into.Kind() != reflect.Interface { // Under [compound], the later of two spellings wins.
		id := fmt.Sprintf("%.200q", at.read)
		if first, taken := c.spellings[id]; taken {
			return c.fault(at, "%s is already set, as %s", at.name(), first)
		}
		c.spellings[id] = at.name()
	}
	return c.value(at, node.Value())
}

func (c *tomlCheck) value(at place, node *unstable.Node) *savedtext.Fault {
	if node.Kind == unstable.String && slices.Contains(node.Data, 0) {
		return c.fault(at, `%s holds \u0000, which no command or path can; delete it`, at.name())
	}
	fault := c.fits(at, node.Kind)
	for children := node.Children(); fault == nil && children.Next(); {
		switch child := children.Node(); {
		case child.Kind == unstable.KeyValue:
			fault = c.pair(at, child)
		case at.into.Kind() == reflect.Interface:
			fault = c.value(at, child)
		case child.Kind == unstable.String:
			fault = c.value(place{at.written, at.read, at.into.Elem(), at.offset}, child)
		default:
			fault = c.fits(at, unstable.Invalid)
		}
	}
	return fault
}

func (c *tomlCheck) fits(at place, kind unstable.Kind) *savedtext.Fault {
	if want, kinds := expected(at.into); want != "" && !slices.Contains(kinds, kind) {
		return c.fault(at, "%s must be %s", at.name(), want)
	}
	return nil
}

func (c *tomlCheck) fault(at place, format string, args ...any) *savedtext.Fault {
	return savedtext.FaultAt(c.text, at.offset, format, args...)
}

// member returns the name under which a table reads a key, and its type, which is nil for an unknown key.
func member(table reflect.Type, key string) (string, reflect.Type) {
	switch table.Kind() {
	case reflect.Interface:
		return key, table
	case reflect.Map:
		return key, table.Elem()
	case reflect.Struct:
		for field := range table.Fields() {
			if field.IsExported() && strings.ToLower(key) == keyOf(field) {
				if field.Type.Kind() == reflect.Pointer {
					return field.Name, field.Type.Elem()
				}
				return field.Name, field.Type
			}
		}
	}
	return key, nil
}

func keyOf(field reflect.StructField) string {
	return cmp.Or(field.Tag.Get("toml"), strings.ToLower(field.Name))
}

// listKeys ends the refusal of an unknown key with those that its table has.
func listKeys(table reflect.Type) string {
	var keys []string
	if table.Kind() == reflect.Struct {
		for field := range table.Fields() {
			if field.IsExported() {
				keys = append(keys, keyOf(field))
			}
		}
	}
	if len(keys) == 0 {
		return ", under one that takes a value and no keys"
	}
	return "; the keys there are " + strings.Join(keys, ", ")
}

// expected says what a type takes, or "" if it takes anything. Every list is one of texts.
func expected(into reflect.Type) (string, []unstable.Kind) {
	if into == reflect.TypeFor[duration]() {
		return `a length of time in quotes, such as "90s" or "30m"`, []unstable.Kind{unstable.String}
	}
	switch into.Kind() {
	case reflect.String:
		return "a text in quotes", []unstable.Kind{unstable.String}
	case reflect.Bool:
		return "true or false", []unstable.Kind{unstable.Bool}
	case reflect.Int, reflect.Int64:
		return "a whole number", []unstable.Kind{unstable.Integer}
	case reflect.Float64:
		return "a number", []unstable.Kind{unstable.Integer, unstable.Float}
	case reflect.Slice:
		return `a list of texts, such as ["a", "b"]`, []unstable.Kind{unstable.Array}
	case reflect.Map, reflect.Struct:
		return "a table of keys, as under a heading in single brackets", []unstable.Kind{unstable.Table, unstable.InlineTable}
	}
	return "", nil
}
