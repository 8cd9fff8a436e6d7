// Package config reads the user's config.toml and a repository's turnlog.toml.
// It is internal to the turnlog binary.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/savedtext"
)

const maxSize = 1 << 20

// open takes only a plain file, since a named pipe would keep the server waiting for ever.
func open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	return os.Open(path)
}

func readText(path string) (string, error) {
	file, err := open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return savedtext.Read(file, maxSize)
}

// read decodes a TOML file, if it exists.
func read(path string, into any) error {
	text, err := readText(path)
	if err == nil {
		err = decodeTOML(text, into)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return invalid("%s", located(path, err))
}

// located puts a file's name and line before what is wrong with it.
func located(path string, err error) string {
	if fault, ok := errors.AsType[*savedtext.Fault](err); ok {
		return fmt.Sprintf("%s:%d: %s", path, fault.Line, fault.Message)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Sprintf("%s: %v", path, err)
}

func invalid(format string, args ...any) error {
	return domain.Unusable("invalid-config", format, args...)
}
