package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/turnlog/turnlog/domain"
)

// Entries is a log from its first entry on, with bodies. It ends with its first error, which is a
// *Fault if the log is damaged there, as opposed to out of reach.
type Entries = iter.Seq2[domain.Entry, error]

// Fault is the first place at which a log is not as it was written.
type Fault struct {
	Position domain.Position
	Problem  string
}

// FaultAt returns a Fault.
func FaultAt(position domain.Position, format string, args ...any) *Fault {
	return &Fault{position, fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string {
	return fmt.Sprintf("the log fails at position %d: %s", f.Position, f.Problem)
}

// Verdict is what a check of a log has found. With a Fault, the rest describes what had passed by then.
type Verdict struct {
	Log     string
	Count   domain.Position
	Head    string // The hash of the last entry.
	Purged  int    // Bodies.
	Anchors int    // Those that belong to this log, and agree with it.
	Fault   *Fault
}

// Verify checks a whole log, and its own among anchors. An error says that it could not be checked.
func Verify(entries Entries, anchors []Anchor) (Verdict, error) {
	return Copy(entries, anchors, func(domain.Entry) error { return nil })
}

// Copy is Verify that also hands take each entry up to the first fault. A missing body is known to
// be a fault only at the end, since its purge comes after it.
func Copy(entries Entries, anchors []Anchor, take func(domain.Entry) error) (Verdict, error) {
	v := verifier{anchors: anchors, unexcused: map[domain.Position]bool{}}
	for entry, err := range entries {
		if damage, damaged := errors.AsType[*Fault](err); damaged {
			v.fail(damage, true)
			break
		}
		if err == nil {
			err = v.add(entry)
		}
		if err == nil && v.Fault == nil {
			err = take(entry)
		}
		if err != nil {
			return v.Verdict, err
		}
		if v.Fault != nil && len(v.unexcused) == 0 {
			break
		}
	}
	return v.end(), nil
}

type verifier struct {
	Verdict
	read      domain.Position
	anchors   []Anchor                 // Once the log's id is known: its own that are still ahead, in order.
	anchored  domain.Position          // Through where an anchor has vouched for the log.
	unexcused map[domain.Position]bool // Bodies that are missing, and that no purge has named yet.
	lostPurge bool                     // A fault may have hidden a purge.
}

// add goes on past a fault, for the purges of the bodies before it.
func (v *verifier) add(e domain.Entry) error {
	if v.read++; e.Position != v.read {
		v.fail(FaultAt(v.read, "event %d stands there, so events were dropped, added or reordered", e.Position), true)
	}
	if v.Fault == nil {
		if fault := v.check(e); fault != nil {
			v.fail(fault, IsPurge(e) || e.Stream == domain.LogStream)
		} else {
			v.Count, v.Head = e.Position, e.Hash
		}
	}
	if !IsPurge(e) {
		return nil
	}
	var purge Purged
	if _, schema := purge.Type(); e.Schema > schema && v.Fault == nil {
		return domain.ErrNewer(e)
	}
	_ = json.Unmarshal(e.Data, &purge) // One that cannot be read excuses nothing.
	for _, position := range purge.Positions {
		delete(v.unexcused, position)
	}
	return nil
}

func (v *verifier) check(e domain.Entry) *Fault {
	switch {
	case Hash(v.Head, e) != e.Hash:
		return FaultAt(e.Position, "the event does not match its hash, so it or the hash before it was changed, if only in the order or spacing of its data")
	case e.IsPurged():
		v.unexcused[e.Position] = true
		v.Purged++
	case BodyHash(e.Body) != e.BodyHash:
		return FaultAt(e.Position, "the event's body was changed")
	}
	if e.Position == 1 {
		var created domain.LogCreated
		if name, _ := created.Type(); e.Type != name || json.Unmarshal(e.Data, &created) != nil || created.ID == "" {
			return FaultAt(1, "a log begins with %s, which gives it an id", name)
		}
		v.Log, v.anchors = created.ID, anchorsOf(created.ID, v.anchors)
	}
	return v.checkAnchors(e)
}

func (v *verifier) fail(fault *Fault, mayHidePurge bool) {
	if v.lostPurge = v.lostPurge || mayHidePurge; v.Fault == nil {
		v.Fault = fault
	}
}

func (v *verifier) end() Verdict {
	if v.read == 0 {
		v.fail(FaultAt(1, "there are no events"), true)
	}
	if len(v.anchors) > 0 && v.Fault == nil {
		v.fail(v.anchors[0].beyond(v.Count), true)
	}
	if len(v.unexcused) > 0 && !v.lostPurge {
		v.Fault = FaultAt(slices.Min(slices.Collect(maps.Keys(v.unexcused))), "the event's body is missing, and no purge names it")
	}
	return v.Verdict
}
