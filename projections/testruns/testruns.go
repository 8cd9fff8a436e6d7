// Package testruns is the read model of what each test run is a test of. How it fares is in the
// models of runs and tasks. It is internal to the turnlog binary.
package testruns

import (
	"cmp"
	"strconv"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/testrun"
	"github.com/turnlog/turnlog/projections"
)

// Table has a row for each test run. The open ones have not been deleted.
var Table = projections.Table[TestRun]{
	Name: "test_runs", Version: 1, Key: key, Fold: fold,
	Open: func(t TestRun) bool { return !t.Deleted },
}

// TestRun is a test run, and who started it.
type TestRun struct {
	testrun.State
	By string
}

// Key returns the key of a skill's test run. Without an id it is what all of that skill's begin with.
func Key(skill int, id string) string { return strconv.Itoa(skill) + "/" + id }

// Of picks a skill's test runs, the newest first.
func Of(skill int) projections.Query {
	return projections.Query{KeyPrefix: Key(skill, ""), OnlyOpen: true, NewestFirst: true}
}

func key(r domain.Recorded) string {
	switch e := r.Event.(type) {
	case testrun.Started:
		return Key(e.Skill, r.Scope)
	case testrun.Deleted:
		return Key(e.Skill, r.Scope)
	}
	return ""
}

// fold is the whole model.
func fold(t TestRun, r domain.Recorded) TestRun {
	return TestRun{testrun.Evolve(t.State, r), cmp.Or(t.By, r.Actor.ID)}
}
