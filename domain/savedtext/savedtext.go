// Package savedtext turns a file's bytes into text, in one way for every reader, and names what an
// editor or a word processor may have put into it. It is internal to the turnlog binary.
package savedtext

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader reads UTF-8, or UTF-16 after its byte order mark, as UTF-8 without a mark. Other bytes pass as they are.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns content as NewReader reads it, with each line ending in LF.
func Decode(content string) string {
	text, _ := io.ReadAll(NewReader(strings.NewReader(content))) // Neither the reader nor the decoder fails.
	return lineEnds.Replace(string(text))
}

// Read returns a text as Decode does. It refuses one of more than limit bytes, however that was saved
// and even if it never ends, and with a *Fault one that does not pass Check.
func Read(r io.Reader, limit int) (string, error) {
	content, err := io.ReadAll(io.LimitReader(NewReader(r), 2*int64(limit)+1)) // CRLF can double a text.
	text := lineEnds.Replace(string(content))
	switch {
	case err != nil:
		return "", err
	case len(text) > limit:
		return "", fmt.Errorf("it is larger than %s", strings.Replace(humanize.IBytes(uint64(limit)), ".0", "", 1))
	}
	if fault := Check(text); fault != nil {
		return "", fault
	}
	return text, nil
}

// Fault is what keeps a text from being read, at a line counted from 1.
type Fault struct {
	Line    int
	Message string
}

// FaultAt returns the Fault at an offset of a text.
func FaultAt(text string, offset int, format string, args ...any) *Fault {
	return &Fault{1 + strings.Count(text[:offset], "\n"), fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Message) }

// Check finds the first line that is not UTF-8 text. To guess its encoding could change a command or a path unseen.
func Check(text string) *Fault {
	offset := 0
	for line := range strings.Lines(text) {
		switch {
		case strings.ContainsRune(line, 0):
			return FaultAt(text, offset, "this line holds a NUL character; save the file as UTF-8 text")
		case !utf8.ValidString(line):
			return FaultAt(text, offset, "this line is not UTF-8; save the file as UTF-8")
		}
		offset += len(line)
	}
	return nil
}
