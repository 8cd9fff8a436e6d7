package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A shape is tried only where one of its prefixes stands, which keeps megabytes of output cheap.
// The first group of its pattern is the secret. No pattern matches a quote, so masked JSON stays JSON.
type shape struct {
	prefixes []string
	pattern  *regexp.Regexp
}

func newShape(pattern string, prefixes ...string) shape {
	return shape{prefixes, regexp.MustCompile("^" + pattern)}
}

const (
	pemBegin = "-----BEGIN "
	bearer   = "Bearer "
	scheme   = "://"
	jwt      = "eyJ"
)

var shapes = []shape{
	newShape(`(sk-(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|sk-[A-Za-z0-9]{20,}[\w-]*)`, "sk-"),
	newShape(`([sr]k_(?:live|test)_\w{16,})`, "sk_", "rk_"),
	newShape(`(gh[pousr]_\w{20,}|github_pat_\w{20,})`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	newShape(`(tl[ont]_[\w-]{26,})`, "tlo_", "tln_", "tlt_"), // Turnlog's own: the owner's, a named one and a turn's.
	newShape(`(glpat-[\w-]{20,})`, "glpat-"),
	newShape(`(xox[abeprs]-[\w-]{10,})`, "xox"),
	newShape(`((?:AKIA|ASIA)[0-9A-Z]{16})`, "AKIA", "ASIA"),
	newShape(`(AIza[\w-]{35,})`, "AIza"),
	newShape(`((?:npm|hf)_[A-Za-z0-9]{30,})`, "npm_", "hf_"),
	newShape(`(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`, jwt),
	newShape(bearer+`([\w.~+/-]{20,}=*)`, bearer),
	newShape(scheme+`[\w.%+-]*:([^\s@/"'\\$<{\[]+)@`, scheme),
	newShape(pemBegin+`[A-Z ]*PRIVATE KEY-----(?:\s|\\[nr])*((?:[A-Za-z0-9+/=]{16,}(?:\s|\\[nr])*)+[A-Za-z0-9+/=]*)`, pemBegin),
}

// lead is one prefix of a shape.
type lead struct {
	prefix  string
	pattern *regexp.Regexp
}

// leads are all the prefixes, and opens tells the first two bytes of any, so that one pass finds them all.
var leads, opens = func() (leads []lead, opens *[256][256]bool) {
	opens = new([256][256]bool)
	for _, shape := range shapes {
		for _, prefix := range shape.prefixes {
			leads, opens[prefix[0]][prefix[1]] = append(leads, lead{prefix, shape.pattern}), true
		}
	}
	return leads, opens
}()

func findShapes(before, text string) []span {
	var spans []span
	covered := map[string]int{} // By prefix: where its last secret ends.
	for at := range len(text) - 1 {
		if !opens[text[at]][text[at+1]] || isAlphanumeric(text[at]) && continuesWord(lookBack(before, text[:at])) {
			continue
		}
		for _, l := range leads {
			if !strings.HasPrefix(text[at:], l.prefix) || at < covered[l.prefix] {
				continue
			}
			if match := l.pattern.FindStringSubmatchIndex(l.reach(text[at:])); match != nil && !isExample(text[at:at+match[1]]) {
				spans = append(spans, span{at, at + match[2], at + match[3]})
				covered[l.prefix] = at + match[3]
			} else if l.prefix == jwt { // Each later start in this word would be read to the same end, and fail there.
				covered[jwt] = len(text) - len(strings.TrimLeft(text[at:], wordBytes))
			}
		}
	}
	return spans
}

const wordBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// reach returns the start of text that a match could cover. Package regexp takes time for all that
// it is given, and the limit keeps text that is nothing but prefixes linear.
func (l lead) reach(text string) string {
	text, _, _ = strings.Cut(text[:min(len(text), longestSecret)], `"`)
	if l.prefix != pemBegin {
		text, _, _ = strings.Cut(text, "\n")
	}
	if l.prefix == jwt && strings.Count(text, ".") < 2 {
		return ""
	}
	if l.prefix == scheme { // Few URLs have a login.
		return text[:strings.IndexByte(text, '@')+1]
	}
	return text
}

// isExample spares a URL such as postgres://app:app@localhost, which a plan may need word for word.
func isExample(match string) bool {
	login, isURL := strings.CutPrefix(match, scheme)
	user, password, _ := strings.Cut(strings.TrimSuffix(login, "@"), ":")
	return isURL && (password == user && len(user) < 12 || slices.Contains(placeholders, password))
}

var placeholders = []string{"password", "pass", "secret", "test", "example", "changeme", "postgres"}

// longestSecret bounds, in bytes, what one shape matches and what a Stream holds back.
const longestSecret = 16 << 10

// lookBack returns as much of the end of two texts as continuesWord looks at.
func lookBack(first, second string) string {
	const reach = 24
	if len(second) < reach {
		second = first + second
	}
	return second[max(0, len(second)-reach):]
}

// continuesWord tells "task-…" from "sk-…". An escape such as \n in JSON ends a word too.
func continuesWord(before string) bool {
	n := len(before)
	return n > 0 && isAlphanumeric(before[n-1]) && !strings.HasSuffix(before[:n-1], `\`) && !endsColour(before)
}

var colour = regexp.MustCompile(`\[[0-9;]*m$`)

// endsColour reports whether text ends in a terminal's colour code, whose last byte is a letter.
func endsColour(text string) bool {
	return text[len(text)-1] == 'm' && colour.MatchString(text)
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
