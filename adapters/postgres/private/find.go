package private

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/turnlog/turnlog/migrations"
)

// packagedDirs is where package managers put the server's programs, which are seldom on PATH.
var packagedDirs = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\S+)`)

// Installation is a set of PostgreSQL's server programs.
type Installation struct {
	Dir     string // Holds postgres and initdb.
	Version string // Such as "15.18".
}

// Find returns the installation that a new database would use: the first on PATH, or else the
// newest that a package manager installed. Without one, the error says how to get it.
func Find() (Installation, error) {
	for installation := range installations() {
		return installation, nil
	}
	return Installation{}, fmt.Errorf("PostgreSQL %d or newer is not installed. Install it with\n\n    %s\n\n"+
		"or set TURNLOG_DATABASE_URL to a server that you already have", migrations.OldestMajor, installCommand())
}

// findFor returns an installation that can run the data in a folder, which only its own major version can.
func findFor(f folder) (Installation, error) {
	stamp, err := os.ReadFile(filepath.Join(f.data(), "PG_VERSION"))
	if errors.Is(err, os.ErrNotExist) {
		return Find()
	} else if err != nil {
		return Installation{}, err
	}
	major := firstNumber(string(stamp))
	for installation := range installations() {
		if firstNumber(installation.Version) == major {
			return installation, nil
		}
	}
	other, err := Find()
	if err != nil {
		return Installation{}, fmt.Errorf("its data needs PostgreSQL %d: %w", major, err)
	}
	return Installation{}, fmt.Errorf("its data was written by PostgreSQL %d, but %s is installed. Nothing was changed. "+
		"Install PostgreSQL %[1]d beside it and Turnlog will use that, or convert %[3]s with pg_upgrade --username=%[4]s",
		major, other.Version, f.data(), superuser)
}

// installations yields the usable installations, the preferred first.
func installations() iter.Seq[Installation] {
	return func(yield func(Installation) bool) {
		dirs := filepath.SplitList(os.Getenv("PATH"))
		for _, pattern := range packagedDirs {
			matches, _ := filepath.Glob(pattern) // It fails only on a malformed pattern.
			version := strings.Index(pattern, "*")
			slices.SortFunc(matches, func(a, b string) int { return cmp.Compare(firstNumber(b[version:]), firstNumber(a[version:])) })
			dirs = append(dirs, matches...)
		}
		for _, dir := range dirs {
			if installation, ok := inspect(dir); ok && !yield(installation) {
				return
			}
		}
	}
}

func inspect(dir string) (Installation, bool) {
	if _, err := exec.LookPath(filepath.Join(dir, "initdb")); err != nil || !filepath.IsAbs(dir) {
		return Installation{}, false
	}
	out, _ := exec.Command(filepath.Join(dir, "postgres"), "--version").Output()
	match := versionPattern.FindStringSubmatch(string(out))
	if match == nil || firstNumber(match[1]) < migrations.OldestMajor {
		return Installation{}, false
	}
	return Installation{Dir: dir, Version: match[1]}, true
}

func firstNumber(s string) int {
	numbers := strings.FieldsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
	if len(numbers) == 0 {
		return 0
	}
	n, _ := strconv.Atoi(numbers[0])
	return n
}

func installCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install postgresql@17"
	}
	command := "apt-get install -y postgresql"
	for _, other := range []string{
		"dnf install -y postgresql-server", "zypper install -y postgresql-server", "pacman -S postgresql", "apk add postgresql",
	} {
		if _, err := exec.LookPath(strings.Fields(other)[0]); err == nil {
			command = other
		}
	}
	if os.Geteuid() != 0 {
		return "sudo " + command
	}
	return command
}
