package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (u *user) must(program string, args ...string) string {
	u.Helper()
	result := u.exec(program, args...)
	require.Zero(u, result.code, "%s %v: %s", program, args, result.stderr)
	return strings.TrimSpace(result.stdout)
}

func (u *user) configure(text string) {
	path := filepath.Join(u.home, "config.toml")
	u.write(path, u.read(path)+text)
}

// sshHost is a real sshd on loopback, with a home of its own. It is the executor of its name.
type sshHost struct {
	name, dir, home string
	down            atomic.Bool // It hangs up on whoever calls.

	mu          sync.Mutex
	connections []*os.File
}

func (u *user) sshHost() *sshHost { return u.namedSSHHost("box") }

func (u *user) namedSSHHost(name string) *sshHost {
	const sshd = "/usr/sbin/sshd"
	if runtime.GOOS != "linux" {
		u.Skip("the tests of sshd are for Linux")
	}
	need(u.T, sshd)
	if os.Getuid() == 0 {
		require.NoError(u, os.MkdirAll("/run/sshd", 0o755)) // Where it drops its privileges.
	}
	h := &sshHost{name: name, dir: filepath.Join(u.notes, "ssh-"+name), home: filepath.Join(u.notes, "far hôme", name)}
	in := func(name string) string { return filepath.Join(h.dir, name) }
	listener, err := new(net.ListenConfig).Listen(u.Context(), "tcp", "127.0.0.1:0")
	require.NoError(u, err)
	u.write(filepath.Join(h.home, ".bashrc"), "printf 'Welcome!'\n")
	u.write(in("sshd_config"), fmt.Sprintf("HostKey %s\nAuthorizedKeysFile %s\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nSetEnv \"HOME=%s\"\n",
		in("host"), in("user.pub"), h.home))
	u.write(in("config"), fmt.Sprintf("Host *\nHostName 127.0.0.1\nPort %d\nHostKeyAlias box\nIdentityFile %s\nIdentitiesOnly yes\n"+
		"UserKnownHostsFile %s\nGlobalKnownHostsFile /dev/null\nStrictHostKeyChecking no\nForwardAgent yes\nKexAlgorithms curve25519-sha256\n",
		listener.Addr().(*net.TCPAddr).Port, in("user"), in("known_hosts")))
	for _, key := range []string{"host", "user"} {
		u.must("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", in(key))
	}
	u.configure(fmt.Sprintf("[executors.%s]\nkind = 'ssh'\nhost = '%[1]s'\noptions = ['-F', %q]\npath = ['~/bin']\npass_env = ['NOTES', 'TEST_BINARY']\n", name, in("config")))

	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			if h.down.Load() {
				_ = connection.Close()
				continue
			}
			socket, err := connection.(*net.TCPConn).File()
			assert.NoError(u, err)
			_ = connection.Close()
			h.mu.Lock()
			h.connections = append(h.connections, socket)
			h.mu.Unlock()
			server := exec.Command(sshd, "-i", "-f", in("sshd_config"), "-E", in("log"))
			server.Stdin, server.Stdout = socket, socket
			serving.Go(func() { _ = server.Run() })
		}
	})
	u.Cleanup(func() {
		_ = listener.Close()
		h.drop()
		serving.Wait()
	})
	return h
}

func (h *sshHost) trust(u *user) {
	u.write(filepath.Join(h.dir, "known_hosts"), "box "+u.read(filepath.Join(h.dir, "host.pub")))
}

// drop cuts every connection.
func (h *sshHost) drop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, socket := range h.connections {
		_ = syscall.Shutdown(int(socket.Fd()), syscall.SHUT_RDWR)
		_ = socket.Close()
	}
	h.connections = nil
}

// runs lists the folders that Turnlog's runs have there.
func (h *sshHost) runs() []string {
	found, _ := filepath.Glob(filepath.Join(h.home, ".cache", "turnlog-executor", "runs", "*"))
	return found
}

const (
	testImage = "localhost/turnlog-test"
	// testOptions are what every executor of that image needs, as items of a TOML list.
	testOptions = "'--pull=never', '--ulimit', 'nofile=1024:1024', '--ulimit', 'nproc=1024:1024'"
)

// podman gives the user an engine with a storage of its own and an image of this machine's
// programs. It is the executor "pod", which sees $NOTES.
func (u *user) podman() {
	need(u.T, "podman")
	dir, err := os.MkdirTemp("", "pod") // Podman refuses a long path.
	require.NoError(u, err)
	in := func(name string) string { return filepath.Join(dir, name) }
	u.write(in("storage.conf"), fmt.Sprintf("[storage]\ndriver = 'vfs'\ngraphroot = %q\nrootless_storage_path = %[1]q\nrunroot = %q\n", in("graph"), in("run")))
	u.write(in("containers.conf"), fmt.Sprintf("[engine]\nruntime = 'runc'\ncgroup_manager = 'cgroupfs'\nevents_logger = 'none'\ntmp_dir = %q\n", in("tmp")))
	u.env = append(u.env, "CONTAINERS_STORAGE_CONF="+in("storage.conf"), "CONTAINERS_CONF="+in("containers.conf"), "XDG_RUNTIME_DIR="+dir)
	u.Cleanup(func() {
		u.try("stop")
		u.exec("podman", "rm", "--all", "--force", "--time", "0")
		if rootless() {
			u.exec("podman", "rmi", "--all", "--force") // Its files belong to ids that only Podman can take.
			u.exec("podman", "system", "migrate")       // Ends the process that holds its namespace.
		}
		_ = syscall.Unmount(in("graph/vfs"), 0) // If Podman has mounted it.
		assert.NoError(u, os.RemoveAll(dir))
	})

	limits := "cpus = 1.5\nmemory = '512m'"
	if rootless() {
		limits = ""
		if tried := u.exec("podman", "unshare", "true"); tried.code != 0 {
			skipOutsideCI(u.T, "rootless Podman does not work here: "+tried.stderr)
		}
	}

	self, err := os.Executable()
	require.NoError(u, err)
	var files []string
	for _, program := range strings.Fields("sh bash git cat chmod head mkdir mv rm sleep uname wc") {
		path, err := exec.LookPath(program)
		require.NoError(u, err)
		files = append(files, path)
	}
	libraries := regexp.MustCompile(`(/\S+) \(0x`).FindAllStringSubmatch(u.exec("ldd", append(files, binary, self)...).stdout, -1)
	for _, library := range libraries {
		files = append(files, library[1])
	}
	require.NoError(u, os.Mkdir(in("image"), 0o700))
	u.must("cp", append([]string{"--dereference", "--parents", "--target-directory", in("image")}, slices.Compact(slices.Sorted(slices.Values(files)))...)...)
	u.must("tar", "--create", "--file", in("image.tar"), "--directory", in("image"), ".")
	u.must("podman", "import", "--change", "ENV HOME=/root", "--change", "ENV PATH="+os.Getenv("PATH"), in("image.tar"), testImage)
	u.configure(fmt.Sprintf(`[executors.pod]
kind = 'container'
engine = 'podman'
image = %[1]q
%[4]s
network = 'none'
options = [%[5]s, '-v', '%[2]s:%[2]s', '-v', '%[3]s:%[3]s:ro']
pass_env = ['NOTES', 'TEST_BINARY']
`, testImage, u.notes, self, limits, testOptions))
}

// rootless reports whether Podman runs without root, and so may be unable to limit CPU and memory. In CI it has root.
func rootless() bool { return os.Getuid() != 0 }

// containers lists the ids of those that match some filters.
func (u *user) containers(filters ...string) []string {
	return strings.Fields(u.must("podman", append([]string{"ps", "--all", "--quiet"}, filters...)...))
}

// keyAgent starts an ssh-agent without keys, and returns its socket.
func (u *user) keyAgent() string {
	need(u.T, "ssh-agent")
	socket := filepath.Join(u.notes, "agent")
	agent := u.command(u.Context(), "ssh-agent", "-D", "-a", socket)
	require.NoError(u, agent.Start())
	u.Cleanup(func() { _ = agent.Wait() })
	return socket
}
