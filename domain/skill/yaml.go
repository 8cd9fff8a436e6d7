package skill

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/turnlog/turnlog/domain/savedtext"
)

// ParseYAML returns the top node of each document that is not empty. It follows no alias.
func ParseYAML(source string) ([]*yaml.Node, *savedtext.Fault) {
	roots, err := parseYAML(source)
	if err == nil {
		return roots, nil
	}
	lines := slices.Collect(strings.Lines(source))
	line := faultyLine(source, lines, err)
	message := yamlPrefix.ReplaceAllString(err.Error(), "")
	switch {
	case strings.HasPrefix(message, "mapping values are not allowed") && Misplaced(source) == "":
		message += `; put a value that holds ": " in quotes`
	case strings.HasPrefix(strings.TrimLeft(lines[line-1], " -"), "\t"):
		message = "this line is indented with a tab; use spaces"
	}
	return nil, &savedtext.Fault{Line: line, Message: message}
}

var yamlPrefix = regexp.MustCompile(`^yaml: (?:line \d+: )?`)

// faultyLine finds the first line by which the text has that error, since the parser names none, or the
// one before the enclosing block. That takes many readings, so for a long text the parser's word must do.
func faultyLine(source string, lines []string, err error) int {
	if len(source) > 2*maxFrontMatter {
		named := 1
		_, _ = fmt.Sscanf(err.Error(), "yaml: line %d", &named)
		return min(named, len(lines))
	}
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		_, partial := parseYAML(strings.Join(lines[:last+1], ""))
		return partial != nil && partial.Error() == err.Error()
	})
}

func parseYAML(source string) (roots []*yaml.Node, _ error) {
	for decoder := yaml.NewDecoder(strings.NewReader(source)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Kind != yaml.ScalarNode || root.Value != "" {
			roots = append(roots, root)
		}
	}
}

// syntaxPlace matches a character beyond ASCII where YAML has its indentation and marks.
var syntaxPlace = regexp.MustCompile(`(?m)^[ \t-]*(?:[\w-]+:[ \t]*)?([^\x00-\x7f])|^[ \t-]*[\w-]+([^\x00-\x7f]):`)

// Misplaced is a remark to add to a fault of a YAML text. It names the first character that only looks
// like syntax, or is "". YAML reads such a character as text, so it fails on a later line or misses a key.
func Misplaced(source string) string {
	number := 0
	for line := range strings.Lines(source) {
		number++
		if match := syntaxPlace.FindStringSubmatch(line); match != nil {
			if name := savedtext.Lookalike([]rune(match[1] + match[2])[0]); name != "" {
				return fmt.Sprintf(". Line %d has %s", number, name)
			}
		}
	}
	return ""
}
