package client

import (
	"encoding/json"
	"time"
)

// Step is an event without the fields that only an audit needs.
type Step struct {
	Position int64           `json:"position"`
	Type     string          `json:"type"`
	Time     time.Time       `json:"time"`
	Task     string          `json:"task,omitempty" doc:"Unless its data names the task."`
	Turn     string          `json:"turn,omitempty"`
	Data     json.RawMessage `json:"data"`
	Text     string          `json:"text,omitempty"`
	Folded   bool            `json:"folded,omitempty" doc:"It has a body, such as a prompt or an output, which only the log gives."`
}
