package home

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// errServed says that the home has a server already.
var errServed = errors.New("a server already runs in this home; `turnlog stop` ends it. Several servers need the same TURNLOG_DATABASE_URL")

// Seat is a process's place among the servers of a home: a file that it keeps locked until it leaves or dies.
// The lock, not the file or the pid in it, is what says that a server runs.
type Seat struct {
	home  Home
	claim *flock.Flock
	file  *os.File
	path  string

	mu        sync.Mutex // Prefer runs beside Open and Close.
	record    seated
	preferred bool
}

// seated is what a seat's file holds.
type seated struct {
	Server          // Without a URL while it starts or stops.
	Host     string // Empty if no other machine can have a server in this home.
	Database string
}

// Claim makes this process a server of the home. Unless shared, it is the only one.
func (h Home) Claim(ctx context.Context, shared bool) (*Seat, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second) // One that has just died may not have let go yet.
	defer cancel()
	s := &Seat{home: h, claim: flock.New(h.path("server.lock")), record: seated{Server: Server{PID: os.Getpid()}}}
	take := s.claim.TryLockContext
	if shared {
		take, s.record.Host = s.claim.TryRLockContext, hostname()
	}
	if _, err := take(ctx, lockPoll); errors.Is(err, context.DeadlineExceeded) {
		return nil, errServed
	} else if err != nil {
		return nil, err
	}
	if err := errors.Join(h.nameAnother(), s.sit()); err != nil {
		s.Leave()
		return nil, err
	}
	return s, nil
}

// sit locks the file before it gives it a seat's name, or it could be cleared away as a dead server's.
func (s *Seat) sit() (err error) {
	s.path = s.home.path("servers", rand.Text()+".json")
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	if s.file, err = os.OpenFile(s.path+".new", os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	return errors.Join(syscall.Flock(int(s.file.Fd()), syscall.LOCK_EX), s.write(), os.Rename(s.file.Name(), s.path))
}

// write keeps the file, which bears the lock. A reader that comes in between sees a server that is starting.
func (s *Seat) write() error {
	content, err := json.Marshal(s.record)
	if err != nil {
		return err
	}
	_, err = s.file.WriteAt(content, 0)
	return errors.Join(err, s.file.Truncate(int64(len(content))))
}

// Bind refuses to serve another database than the home's other servers do, since a command may go to any of them.
func (s *Seat) Bind(database string) error {
	s.record.Database = database
	if err := s.write(); err != nil {
		return err
	}
	all, err := s.home.seats()
	if slices.ContainsFunc(all, func(other seated) bool { return other.Database != "" && other.Database != database }) {
		return errors.New("a server of another database runs in this home; `turnlog stop` ends it, and TURNLOG_HOME names another home")
	}
	return err
}

// Open lets commands find the server.
func (s *Seat) Open(url, token string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record.URL, s.record.Token = url, token
	if _, named := s.home.Announced(); !named || s.preferred {
		if err := s.home.announce(s.record.Server); err != nil {
			return err
		}
	}
	return s.write()
}

// Prefer has server.json name this server, if it is open. The leader calls it, so that no frozen server stays there.
func (s *Seat) Prefer() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.preferred = true; s.record.URL == "" {
		return nil
	}
	return s.home.announce(s.record.Server)
}

// Close sends commands to another server.
func (s *Seat) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record.URL, s.record.Token = "", ""
	return errors.Join(s.write(), s.home.nameAnother())
}

// Leave gives the seat up.
func (s *Seat) Leave() {
	_, _, _ = s.claim.Close(), os.Remove(s.path), s.file.Close() // Whatever stays is cleared by the next look.
}

// seats returns the living servers of every machine, and clears away the seats of dead ones.
func (h Home) seats() (living []seated, err error) {
	entries, err := os.ReadDir(h.path("servers"))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		if record, lives := readSeat(h.path("servers", entry.Name())); lives {
			living = append(living, record)
		}
	}
	return living, unlessGone(err)
}

func readSeat(path string) (record seated, lives bool) {
	file, err := os.Open(path)
	if err != nil {
		return record, false
	}
	defer func() { _ = file.Close() }()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		_ = os.Remove(path)
		return record, false
	}
	_ = json.NewDecoder(file).Decode(&record)
	return record, true
}

func hostname() string {
	name, _ := os.Hostname() // Without a name, its servers count as those of every machine.
	return name
}
