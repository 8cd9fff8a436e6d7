package testrun

import (
	"cmp"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/conversation"
)

// OutputKey names the document that is a test run's result.
const OutputKey = "output"

// Output is where a test run's result is: in its document or, if the agent wrote none, in its last message.
type Output struct {
	DocumentAt, ReplyAt domain.Position
}

// After folds an event of the agent's conversation.
func (o Output) After(r domain.Recorded) Output {
	switch e := r.Event.(type) {
	case conversation.DocumentWritten:
		if e.Name == OutputKey {
			o.DocumentAt = r.Position
		}
	case conversation.TurnEnded:
		if r.BodyHash != "" {
			o.ReplyAt = r.Position
		}
	}
	return o
}

// At returns the position of the result, or 0.
func (o Output) At() domain.Position { return cmp.Or(o.DocumentAt, o.ReplyAt) }

// OutputOf folds a whole conversation.
func OutputOf(events []domain.Recorded) (output Output) {
	for _, r := range events {
		output = output.After(r)
	}
	return output
}
