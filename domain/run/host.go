package run

import (
	"maps"
	"slices"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/pool"
)

// ByHost says that a task has one of its run's slots, and waits for a seat on a host.
const ByHost Reason = "host"

// hostRest is how long a run keeps away from a host that it could not reach.
const hostRest = 5 * time.Minute

// Placed records the host on which the programs of a task or a baseline run from now on.
type Placed struct {
	ID   string `json:"id"` // A task or, for its baseline, the run.
	Host string `json:"host"`
}

// HostLost records that a host of the run's pool could not be reached. Its body says why.
type HostLost struct {
	Host    string    `json:"host"`
	Until   time.Time `json:"until"` // The run asks for no seat there before then, unless it is resumed.
	Details string    `json:"-"`
}

func (Placed) Type() (string, int)   { return "host.placed", 1 }
func (HostLost) Type() (string, int) { return "host.lost", 1 }
func (e Placed) AboutTask() string   { return domain.TaskOf(e.ID) }
func (e HostLost) Body() string      { return e.Details }

// placement is where a run's work is. Its maps are replaced, never changed.
type placement struct {
	hosts map[string]string    // Of each task that has been placed, and of the baseline.
	lost  map[string]time.Time // Until when each host is avoided.
}

func (p placement) after(event domain.Event) placement {
	switch e := event.(type) {
	case Placed:
		p.hosts = with(p.hosts, e.ID, e.Host)
	case HostLost:
		p.lost = with(p.lost, e.Host, e.Until)
	case Resumed, Restarted:
		p.lost = nil
	}
	return p
}

func with[V any](old map[string]V, key string, value V) map[string]V {
	next := make(map[string]V, len(old)+1)
	maps.Copy(next, old)
	next[key] = value
	return next
}

// Seated reports whether a task or, for the run's own id, its baseline may run programs.
func (s State) Seated(id string, seats pool.Seats) bool {
	return !s.Executor.Limited() || s.hosts[id] != "" && s.hosts[id] == seats.HostOf(id)
}

// Need asks for a seat for each active task, and for a baseline that is due. One that has been placed waits
// for its own host, which has its agent's session and its installed dependencies, unless that host is lost.
func (s State) Need(now time.Time) pool.Need {
	reachable := []pool.Host{}
	for _, host := range s.Executor.Members() {
		if !s.lost[host.Name].After(now) {
			reachable = append(reachable, pool.Host{Name: host.Name, Capacity: host.Capacity})
		}
	}
	ids := s.Tasks(Standing.Active)
	if s.Baseline == Trying || s.Baseline == Untried && !s.Status.Ended() {
		ids = append(ids, s.ID)
	}
	need := pool.Need{Run: s.ID}
	for _, id := range ids {
		hosts := reachable
		if own := slices.IndexFunc(hosts, func(host pool.Host) bool { return host.Name == s.hosts[id] }); own >= 0 {
			hosts = hosts[own : own+1]
		}
		need.Requests = append(need.Requests, pool.Requested{By: id, Hosts: hosts})
	}
	return need
}

// NextLook returns when time alone will next change what the run can do, or zero.
func (s State) NextLook(now time.Time) (next time.Time) {
	if s.Status == Running {
		next = s.HeldUntil
	}
	for _, until := range s.lost {
		if until.After(now) && (next.IsZero() || until.Before(next)) {
			next = until
		}
	}
	return next
}

// Place puts the run's work where it has got seats.
type Place struct {
	Seats pool.Seats
}

func (c Place) Decide(s State) ([]domain.Event, error) {
	var events []domain.Event
	for _, seat := range c.Seats {
		if domain.ScopeOf(seat.By) == s.ID && seat.Host != "" && seat.Host != s.hosts[seat.By] {
			events = append(events, Placed{seat.By, seat.Host})
		}
	}
	return events, nil
}

// LoseHost reports that a task or a baseline could not reach its host.
type LoseHost struct {
	ID, Details string
	Now         time.Time
}

func (c LoseHost) Decide(s State) ([]domain.Event, error) {
	return domain.Events(HostLost{Host: s.hosts[c.ID], Until: c.Now.Add(hostRest).UTC(), Details: c.Details})
}
