package planfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/plan"
	"github.com/turnlog/turnlog/domain/savedtext"
)

// Read parses the plan in a file.
func Read(path string) (plan.Plan, error) {
	text, err := Text(path)
	if err != nil {
		return plan.Plan{}, err
	}
	return Parse(path, []byte(text))
}

// Text returns a plan's file as UTF-8.
func Text(path string) (text string, err error) {
	file, err := os.Open(path)
	if err == nil {
		text, err = decode(file)
		_ = file.Close()
	}
	if _, unread := errors.AsType[*fs.PathError](err); unread {
		return "", domain.Unusable("invalid-plan", "cannot read the plan: %v", err)
	}
	return text, refusal(path, err)
}

func decode(source io.Reader) (string, error) {
	text, err := savedtext.Read(source, maxSize)
	if fault, ok := errors.AsType[*savedtext.Fault](err); ok {
		return "", plan.Problemf(fault.Line, "%s", fault.Message)
	}
	if strings.Count(strings.TrimSuffix(text, "\n"), "\n") >= maxLines {
		return "", plan.Problemf(maxLines+1, "the plan has more than %d lines; split it", maxLines)
	}
	return text, err
}
