package skill

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/turnlog/turnlog/domain/savedtext"
)

// Summary is what a MainFile says about its skill.
type Summary struct {
	Name, Description string
	Problems          []Problem
}

// Problem is a fault in the MainFile, at a line counted from 1.
type Problem struct {
	Severity Severity
	Code     string
	Line     int
	Message  string
}

// Severity says whether agents can still use the skill.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// The limits of the Agent Skills format, in characters, and Turnlog's own of the front matter, in bytes.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
	maxFrontMatter   = 64 << 10
)

const nameRule = "1 to 64 lower-case letters and digits, with single hyphens between them"

// Slug returns the nearest valid name, which is safe as a folder's, or "" if there is none.
func Slug(name string) string {
	// A small letter can join with a mark that its capital cannot.
	words := strings.FieldsFunc(norm.NFKC.String(strings.ToLower(norm.NFKC.String(name))), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
	})
	slug := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(slug[:min(len(slug), maxName)]), "-")
}

// Describe reads a MainFile. If folder is not empty, the skill's name should be the same.
// Keys that the format does not define are no problem.
func Describe(content, folder string) (s Summary) {
	if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
		s.report(Warning, "not-utf8", 1, "the file is UTF-16, which agents may not read; save it as UTF-8")
	}
	content = savedtext.Decode(content)
	if fields, ok := s.parse(content); ok {
		s.describe(fields, folder)
	}
	slices.SortStableFunc(s.Problems, func(a, b Problem) int { return a.Line - b.Line })
	if at := slices.IndexFunc(s.Problems, Problem.isError); at >= 0 {
		s.Problems[at].Message += Misplaced(head.FindString(content[:min(len(content), maxFrontMatter)]))
	}
	return s
}

func (s *Summary) describe(fields map[string]field, folder string) {
	name, description := fields["name"], fields["description"]
	s.Name, s.Description = text(name.value), text(description.value)
	switch {
	case Slug(s.Name) == "":
		s.report(Error, "missing-name", name.line, "the front matter needs a name: %s%s", nameRule, miscased(fields, "name"))
	case Slug(s.Name) != norm.NFKC.String(s.Name):
		s.report(Warning, "invalid-name", name.line, "a name has %s, so this skill goes by %s", nameRule, Slug(s.Name))
	case folder != "" && Slug(s.Name) != norm.NFKC.String(folder):
		s.report(Warning, "name-differs", name.line, "the name %s differs from the folder's, %q", s.Name, folder)
	}
	if s.Description == "" {
		s.report(Error, "missing-description", description.line, "the front matter needs a description: a text that says what the skill does and when to use it%s", miscased(fields, "description"))
	}
	s.limit("description", description, maxDescription)
	s.limit("compatibility", fields["compatibility"], maxCompatibility)
}

// miscased is a remark on a key that is there in other letter case, which agents do not read.
func miscased(fields map[string]field, key string) string {
	for _, written := range slices.Sorted(maps.Keys(fields)) {
		if written != key && strings.EqualFold(written, key) {
			return fmt.Sprintf(". Line %d has %s; write it in lower case", fields[written].line, written)
		}
	}
	return ""
}

func (p Problem) isError() bool { return p.Severity == Error }

// Fault returns the first problem that keeps agents from using the skill.
func (s Summary) Fault() (Problem, bool) {
	at := slices.IndexFunc(s.Problems, Problem.isError)
	if at < 0 {
		return Problem{}, false
	}
	return s.Problems[at], true
}

func (s *Summary) report(severity Severity, code string, line int, format string, args ...any) {
	s.Problems = append(s.Problems, Problem{severity, code, max(line, 1), fmt.Sprintf(format, args...)})
}

func (s *Summary) limit(key string, f field, most int) {
	if length := utf8.RuneCountInString(text(f.value)); length > most {
		s.report(Warning, key+"-too-long", f.line, "%s has %d characters, and some agents take at most %d", key, length, most)
	}
}

// field is a value of the front matter, and the line of its key.
type field struct {
	line  int
	value *yaml.Node
}

func text(node *yaml.Node) string {
	if node != nil && node.Alias != nil {
		node = node.Alias
	}
	if node == nil || node.Kind != yaml.ScalarNode || node.ShortTag() == "!!null" {
		return ""
	}
	return strings.TrimSpace(node.Value)
}

var (
	opening = regexp.MustCompile(`\A\s*---[ \t]*\n`)
	closing = regexp.MustCompile(`(?m)^---[ \t]*$`)
	// head is what was meant as front matter, even if it cannot be read as that.
	head = regexp.MustCompile(`\A\s*(?:.*---.*\n(?s:.*?)\n.?---.*|.*)`)
)

// parse returns the front matter's fields by key.
func (s *Summary) parse(content string) (fields map[string]field, ok bool) {
	start := opening.FindString(content)
	end := closing.FindStringIndex(content[len(start):])
	switch {
	case start == "" && strings.ContainsRune(content[:min(len(content), len("---"))], 0):
		s.report(Error, "not-utf8", 1, "%s", savedtext.Check(content).Message)
		return nil, false
	case start == "":
		s.report(Error, "missing-front-matter", 1, "the file must begin with a line of ---, then name and description, then another line of ---")
		return nil, false
	case end == nil:
		s.report(Error, "missing-front-matter", 1, "the front matter that begins here has no closing line of ---")
		return nil, false
	case end[0] > maxFrontMatter:
		s.report(Error, "invalid-yaml", 1, "the front matter holds at most %d KiB", maxFrontMatter>>10)
		return nil, false
	case !strings.HasPrefix(start, "---"):
		s.report(Warning, "late-front-matter", 1, "some agents skip a skill unless --- is the very start of the file")
	}
	// Blank lines in place of the opening make the parser count lines as the file does.
	return s.decode(strings.Repeat("\n", strings.Count(start, "\n")) + content[len(start):][:end[0]])
}

func (s *Summary) decode(source string) (fields map[string]field, ok bool) {
	if fault := savedtext.Check(source); fault != nil {
		s.report(Error, "not-utf8", fault.Line, "%s", fault.Message)
		return nil, false
	}
	roots, fault := ParseYAML(source)
	if fault != nil {
		s.report(Error, "invalid-yaml", fault.Line, "the front matter is not valid YAML: %s", fault.Message)
		return nil, false
	}
	fields = map[string]field{}
	for _, root := range roots[:min(len(roots), 1)] {
		if root.Kind != yaml.MappingNode {
			s.report(Error, "invalid-yaml", root.Line, "the front matter must be lines of `key: value`")
			return nil, false
		}
		for pair := range slices.Chunk(root.Content, 2) {
			key := pair[0]
			if first, repeated := fields[key.Value]; repeated {
				s.report(Error, "invalid-yaml", key.Line, "%.60q is already set on line %d", key.Value, first.line)
				return nil, false
			}
			fields[key.Value] = field{key.Line, pair[1]}
		}
	}
	return fields, true
}
