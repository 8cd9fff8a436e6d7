package conversation

import (
	"github.com/turnlog/turnlog/domain"
)

// PermissionUsed records that a call was made on a permission from an earlier turn.
type PermissionUsed struct {
	ID string `json:"id"`
}

func (PermissionUsed) Type() (string, int) { return "permission.used", 1 }

// UsePermission spends a permission that a person gave for this very call between two turns.
// It decides nothing if there is none.
type UsePermission struct {
	Call string
}

func (c UsePermission) Decide(s State) ([]domain.Event, error) {
	granted, ok := s.Find(func(d Decision) bool { return d.Call == c.Call && d.Granted && d.Delivered && !d.Spent })
	if !ok {
		return nil, nil
	}
	return domain.Events(PermissionUsed{granted.ID})
}

// PermissionRequested records that the agent asked leave for a call. Its body is the whole call.
type PermissionRequested struct {
	Call string `json:"call"`
	// Automatic says that the conversation's permissions granted it, so that nobody was asked.
	Automatic bool   `json:"automatic"`
	Text      string `json:"-"`
}

func (PermissionRequested) Type() (string, int) { return "permission.requested", 1 }
func (e PermissionRequested) Body() string      { return e.Text }
