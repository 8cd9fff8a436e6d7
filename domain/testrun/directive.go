package testrun

import (
	"fmt"

	"github.com/turnlog/turnlog/domain/skill"
)

// Title names a test run's run and task.
func Title(pin skill.Pin) string { return "Test of " + pin.String() }

// Directive is what the agent is told before the input. Each test run pins it as its run's shared text.
func Directive(pin skill.Pin) string {
	return fmt.Sprintf(`# A dry run of the skill %[1]s

Use the skill %[1]s, in its version %[2]d, on the input below. Treat that input as a new task.

- This is a test, so make no lasting change: do not push, publish, deploy or send anything, and change nothing outside the current folder. Where the skill calls for such a step, say what you would have done.
- The current folder is yours, and is thrown away afterwards.
- Give your result with Turnlog's write_document tool, under the key %[3]q. If you have no such tool, your last message is the result.
- To show a file that you made, use Turnlog's attach_file tool.
- If you need a person, use Turnlog's ask_user_questions or request_confirmation tool, and end your turn.`, pin.Name, pin.Version, OutputKey)
}
