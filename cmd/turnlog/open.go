package main

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
)

func (a *app) openCommand() *cobra.Command {
	return command("open [ID|PAGE]", "Open the web app with a one-time sign-in link; --json only prints the link", func(ctx context.Context, args []string) error {
		link, err := fetch(ctx, a, (*client.Client).CreateSignInLink, pageOf(args[0]))
		if err != nil {
			return err
		}
		a.browse(link)
		return a.print(link, link.URL+"\n")
	})
}

func pageOf(target string) string {
	switch id, isComposition := composition.IDOf(target); {
	case isComposition:
		return "/workbench/" + strconv.Itoa(id)
	case target == "" || strings.HasPrefix(target, "/"):
		return target
	case strings.HasPrefix(target, "s"):
		return "/skills/" + target[1:] + "/studio"
	case strings.HasPrefix(target, "f"):
		return "/compound/sessions/" + target
	case strings.HasPrefix(target, "w"):
		return "/workflow-runs/" + target
	case domain.TaskOf(target) != "":
		return "/tasks/" + domain.TaskOf(target)
	}
	return "/runs/" + target
}

// browse opens a link if there is a browser, and introduces it for the caller to print.
func (a *app) browse(link client.SignInLink) {
	if a.json {
		return
	}
	browser := exec.Command(browserProgram(), link.URL)
	browser.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // It outlives this terminal, so it is not waited for.
	if browser.Start() == nil {
		a.say("Opening the web app in your browser. If nothing shows, use this link, which works once:\n")
	} else {
		a.say("Open this link in a browser. It works once, within ten minutes:\n")
	}
}

// browserProgram returns "" on a machine without a screen.
func browserProgram() string {
	switch chosen, _, _ := strings.Cut(os.Getenv("BROWSER"), ":"); {
	case chosen != "":
		return chosen
	case runtime.GOOS == "darwin":
		return "open"
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		return "xdg-open"
	}
	return ""
}
