package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Relay is the [relay] table: where in NATS the log is published. The zero value publishes nowhere.
type Relay struct {
	URL         string `doc:"Required. nats:// or tls://, with commas between the servers of a cluster. It takes no credentials, since errors show it"`
	Stream      string `doc:"Default: TURNLOG. If it is missing, it is created on disk, with one replica and no limits"`
	Subject     string `doc:"What every subject begins with. Default: turnlog"`
	Bodies      bool   `doc:"Whether bodies are published too"`
	User        string `doc:"To sign in with a password"`
	Password    string `doc:"That user's"`
	Token       string `doc:"To sign in with a token"`
	Credentials string `doc:"To sign in with a .creds file"`
	CA          string `doc:"The file of the authority to trust"`
	Cert        string `doc:"The file of a client's certificate"`
	Key         string `doc:"The file of its key"`
}

var (
	streamName    = regexp.MustCompile(`^[\w-]{1,100}$`)
	subjectPrefix = regexp.MustCompile(`^[\w-]{1,100}(\.[\w-]{1,100}){0,7}$`)
)

// settled checks the table, fills in its defaults, and finds its files from the folder of config.toml.
func (r *Relay) settled(path string) (Relay, error) {
	if r == nil {
		return Relay{}, nil
	}
	relay := *r
	relay.Stream, relay.Subject = cmp.Or(r.Stream, "TURNLOG"), cmp.Or(r.Subject, "turnlog")
	for _, file := range []*string{&relay.Credentials, &relay.CA, &relay.Cert, &relay.Key} {
		if *file != "" && !filepath.IsAbs(*file) {
			*file = filepath.Join(filepath.Dir(path), *file)
		}
	}
	if err := relay.check(); err != nil {
		return Relay{}, invalid("%s: relay: %v", path, err)
	}
	return relay, nil
}

// check never quotes the URL, which may hold a password by mistake.
func (r Relay) check() error {
	switch {
	case strings.Contains(r.URL, "@"):
		return errors.New("url is shown in errors, so it takes no credentials; use the keys user and password, or token")
	case slices.ContainsFunc(strings.Split(r.URL, ","), isNoServer):
		return errors.New(`url must be like "nats://host:4222" or "tls://host:4222", or several of those with commas between them`)
	case !streamName.MatchString(r.Stream):
		return fmt.Errorf("the stream %q must be up to 100 letters, digits, - and _", r.Stream)
	case !subjectPrefix.MatchString(r.Subject):
		return fmt.Errorf("the subject %q must be up to 8 words of letters, digits, - and _, with dots between them", r.Subject)
	case (r.User == "") != (r.Password == ""):
		return errors.New("user and password go together")
	case (r.Cert == "") != (r.Key == ""):
		return errors.New("cert and key go together")
	}
	return nil
}

func isNoServer(address string) bool {
	address = strings.TrimSpace(address)
	u, err := url.Parse(address)
	return err != nil || u.Hostname() == "" || address != "nats://"+u.Host && address != "tls://"+u.Host
}
