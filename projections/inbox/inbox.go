// Package inbox is the read model of decisions. It is internal to the turnlog binary.
package inbox

import (
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/projections"
)

// Table has a row for each decision. The open ones wait for a person.
var Table = projections.Table[Decision]{
	Name: "inbox", Version: 1, Key: key, Fold: fold,
	Open: func(d Decision) bool { return d.State == Open },
}

// The states of a decision.
const (
	Open      = "open"
	Answered  = "answered"
	Withdrawn = "withdrawn"
)

// Decision points at its question and its answer by position.
type Decision struct {
	conversation.DecisionRequested
	State                string
	Turn                 string
	Time                 time.Time
	QuestionAt, AnswerAt domain.Position
	AnsweredBy           string
}

func key(r domain.Recorded) string {
	switch e := r.Event.(type) {
	case conversation.DecisionRequested:
		return e.ID
	case conversation.DecisionAnswered:
		return e.ID
	case conversation.DecisionWithdrawn:
		return e.ID
	}
	return ""
}

// fold is the whole model.
func fold(d Decision, r domain.Recorded) Decision {
	switch e := r.Event.(type) {
	case conversation.DecisionRequested:
		d = Decision{DecisionRequested: e, State: Open, Turn: r.Turn, Time: r.Time, QuestionAt: r.Position}
	case conversation.DecisionAnswered:
		d.State, d.AnswerAt, d.AnsweredBy = Answered, r.Position, r.Actor.ID
	case conversation.DecisionWithdrawn:
		d.State = Withdrawn
	}
	return d
}
