package output

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/tidwall/gjson"

	"github.com/turnlog/turnlog/domain/redact"
)

const (
	longestString = 256 << 10 // In a line of more than one piece.
	longestObject = 8 << 20   // After its strings are shortened.
	cutMark       = "… [cut]"
)

// Objects returns a writer that hands take each line that is a JSON object, and skips the others.
// A huge line has its long strings cut, since dropping it could lose the turn's result or leave a
// request unanswered. The redactor keeps a cut from leaving half a secret behind.
func Objects(redactor *redact.Redactor, take func(object gjson.Result)) io.WriteCloser {
	long := shortener{redactor: redactor}
	return &splitter{take: func(p piece) {
		line := p.text
		if !p.whole() {
			if long.add(p.text); !p.last {
				return
			}
			line, long = long.line, shortener{redactor: redactor}
		}
		if line = bytes.TrimSpace(line); isObject(line) {
			take(gjson.ParseBytes(line))
		}
	}}
}

// isObject uses encoding/json, which unlike gjson limits the depth of nesting.
func isObject(line []byte) bool {
	return bytes.HasPrefix(line, []byte("{")) && json.Valid(line)
}

// shortener gathers a line of JSON without the ends of its long strings.
type shortener struct {
	redactor          *redact.Redactor
	line              []byte
	stringStart       int
	inString, escaped bool
}

func (s *shortener) add(text []byte) {
	for _, b := range text {
		if len(s.line) >= longestObject {
			return // What was gathered lacks its end, and so is skipped.
		}
		if !s.inString {
			s.inString, s.stringStart = b == '"', len(s.line)
			s.line = append(s.line, b)
			continue
		}
		s.inString, s.escaped = b != '"' || s.escaped, b == '\\' && !s.escaped
		switch {
		case len(s.line)-s.stringStart < longestString:
			s.line = append(s.line, b)
		case !s.inString:
			kept := s.redactor.Stream().Push(gjson.ParseBytes(append(s.line[s.stringStart:], '"')).Str)
			s.line = gjson.AppendJSONString(s.line[:s.stringStart], kept+cutMark)
		}
	}
}
