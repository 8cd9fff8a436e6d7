package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// pointInTime reads an RFC 3339 time, a local date or time as `log show` prints it, or an age.
func pointInTime(target *time.Time) func(string) error {
	return func(text string) error {
		if age, ok := parseAge(text); ok {
			*target = time.Now().Add(-age)
			return nil
		}
		for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", time.DateOnly} {
			if parsed, err := time.ParseInLocation(layout, text, time.Local); err == nil {
				*target = parsed
				return nil
			}
		}
		return errors.New("give a time such as 2026-01-02, '2026-01-02 15:04' or 2026-01-02T15:04:05Z, or an age such as 90m or 7d")
	}
}

// parseAge is time.ParseDuration, with days.
func parseAge(text string) (time.Duration, bool) {
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		days, err := strconv.ParseUint(number, 10, 16)
		return time.Duration(days) * 24 * time.Hour, err == nil
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}

// moment reads a position in the log, or whatever pointInTime does, into the form that the API takes.
func moment(target *string) func(string) error {
	return func(text string) error {
		if _, err := strconv.ParseUint(text, 10, 63); err == nil {
			*target = text
			return nil
		}
		var t time.Time
		if err := pointInTime(&t)(text); err != nil {
			return fmt.Errorf("%w, or a position in the log", err)
		}
		*target = t.UTC().Format(time.RFC3339Nano)
		return nil
	}
}

const momentHelp = "`moment`: a position in the log, a time, or an age such as 10m"
