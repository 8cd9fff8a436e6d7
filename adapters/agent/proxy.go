package agent

import (
	"cmp"
	"strings"

	"github.com/turnlog/turnlog/commands"
)

// aroundProxy returns the variables that keep an agent's calls to loopback, where its tools are, away from the
// user's proxy. The programs would send them there, token and all, and go on without the tools.
func aroundProxy(env []string) []string {
	value := commands.Environment{Shell: env}.Value
	proxy := cmp.Or(value("http_proxy"), value("HTTP_PROXY"), value("https_proxy"), value("HTTPS_PROXY"), value("all_proxy"), value("ALL_PROXY"))
	exempt := cmp.Or(value("no_proxy"), value("NO_PROXY"))
	if proxy == "" || exempt == "*" {
		return nil
	}
	exempt = strings.TrimPrefix(exempt+",127.0.0.1,::1", ",")
	return []string{"no_proxy=" + exempt, "NO_PROXY=" + exempt}
}
