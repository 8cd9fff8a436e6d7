package remote

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/kballard/go-shellquote"

	space "github.com/turnlog/turnlog/domain/workspace"
)

// Each script is one compound command that answers with a word, so the shell has read all of it,
// and nothing more, when the answer comes.
const (
	answerMark = "turnlog-says: "

	placeScript = `{ dir=%s; bin="$dir/bin/%s"; PATH=%s"$PATH"; export PATH; echo; echo "` + answerMark + `$(uname -sm)"; }`
	startScript = `{ for p in "$bin/turnlog" turnlog; do` +
		` [ "$("$p" agentctl 2>/dev/null </dev/null)" = '` + protocol + `' ] && exec "$p" agentctl "$dir"; done; echo '` + answerMark + `absent'; }`
	// The name is random, since the shells of two containers on one volume have one process id.
	uploadScript = `{ new="$bin/%s"; (umask 077 && mkdir -p "$bin") && echo '` + answerMark + `send' && head -c %d >"$new" &&` +
		` [ $(wc -c <"$new") -eq %[2]d ] && chmod 700 "$new" && mv -f "$new" "$bin/turnlog" || { rm -f "$new"; exit 1; }; echo '` + answerMark + `sent'; }`
	installScript = `{ (umask 077 && mkdir -p "$bin") && TURNLOG_BIN="$bin" sh -c %s >&2 </dev/null; echo '` + answerMark + `tried'; }`

	defaultDir = "~/.cache/turnlog-executor"
	ready      = "ready" // From agentctl.
)

// greetingLimit is how long a shell may take to say anything. A container's image may be pulled meanwhile.
const greetingLimit = 10 * time.Minute

// bootstrap has the shell at the link's other end become agentctl.
func (l *link) bootstrap(ctx context.Context, executor space.Executor, version string) error {
	defer context.AfterFunc(ctx, l.close)()
	binary, err := ownBinary()
	if err != nil {
		return err
	}
	var path string
	for _, folder := range executor.Path {
		path += quotePath(folder) + ":"
	}
	silent := time.AfterFunc(greetingLimit, l.close)
	platform, err := l.say(fmt.Sprintf(placeScript, quotePath(cmp.Or(executor.Dir, defaultDir)), binary.digest, path))
	if !silent.Stop() {
		return fmt.Errorf("it gave no answer within %s%s", greetingLimit, l.said.suffix())
	} else if err != nil {
		return err
	}
	ways := []func() error{
		func() error { return nil }, // It may be there.
		func() error { return l.upload(binary, platform) },
		func() error { return l.install(cmp.Or(executor.Install, goInstall(version))) },
	}
	for _, provide := range ways {
		if err := provide(); err != nil {
			return err
		}
		if answer, err := l.say(startScript); err != nil {
			return err
		} else if answer == ready {
			return l.multiplex()
		}
	}
	return fmt.Errorf("this binary (%s/%s) does not run there (%.40s), and no turnlog of its version is installed there; "+
		"put one on its PATH, or give the executor an `install` command%s", runtime.GOOS, runtime.GOARCH, platform, l.said.suffix())
}

// quotePath quotes a path for the shell, which expands a leading ~.
func quotePath(path string) string {
	if rest, ok := strings.CutPrefix(path+"/", "~/"); ok {
		return `"$HOME"/` + shellquote.Join(strings.TrimSuffix(rest, "/"))
	}
	return shellquote.Join(path)
}

func (l *link) say(script string) (string, error) {
	_, _ = io.WriteString(l.input, script+"\n") // If the command has ended, hear says why.
	return l.hear()
}

// hear skips what else the shell prints, such as the greeting of a login script.
func (l *link) hear() (string, error) {
	for {
		line, err := l.output.ReadSlice('\n')
		if answer, ok := strings.CutPrefix(string(line), answerMark); ok {
			return strings.TrimSuffix(answer, "\n"), nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			l.close()
			return "", errors.New(strings.TrimPrefix(cmp.Or(l.said.suffix(), "its command ended without a word"), ": "))
		}
	}
}

var unameToGo = strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64")

func (l *link) upload(binary executable, platform string) error {
	if unameToGo.Replace(strings.ToLower(platform)) != runtime.GOOS+" "+runtime.GOARCH {
		return nil
	}
	if _, err := l.say(fmt.Sprintf(uploadScript, randomName(), binary.size)); err != nil {
		return err
	}
	_, _ = io.Copy(l.input, io.NewSectionReader(binary.file, 0, binary.size)) // As in say.
	_, err := l.hear()
	return err
}

func (l *link) install(command string) error {
	if command == "" {
		return nil
	}
	_, err := l.say(fmt.Sprintf(installScript, shellquote.Join(command)))
	return err
}

// goInstall returns the command that builds a released version, or else "".
func goInstall(version string) string {
	if !strings.HasPrefix(version, "v") || strings.ContainsAny(version, "-+") {
		return ""
	}
	return `GOBIN="$TURNLOG_BIN" go install ` + shellquote.Join("github.com/turnlog/turnlog/cmd/turnlog@"+version)
}

// executable is this binary. It stays open, since an upgrade may replace its file.
type executable struct {
	file   *os.File
	size   int64
	digest string
}

var ownBinary = sync.OnceValues(func() (executable, error) {
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable()
		file, err = os.Open(path)
	}
	if err != nil {
		return executable{}, err
	}
	digest := sha256.New()
	size, err := io.Copy(digest, file)
	return executable{file, size, hex.EncodeToString(digest.Sum(nil)[:8])}, err
})
