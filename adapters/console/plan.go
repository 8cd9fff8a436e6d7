package console

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/turnlog/turnlog/domain/plan"
)

// Plan shows a plan as it was read.
func Plan(p plan.Plan) string {
	rows := [][]string{{"TASK", "WAVE", "WAITS FOR", "GATES", "TITLE"}}
	for _, task := range p.Tasks {
		title := Line(task.Title, 70)
		if task.Done {
			title += " (done)"
		}
		if task.Approval {
			title += " (needs approval)"
		}
		rows = append(rows, []string{task.ID, strconv.Itoa(task.Wave), Line(strings.Join(task.Deps, " "), 30), strconv.Itoa(len(task.Gates)), title})
	}
	return fmt.Sprintf("%s (%s, %s)\n\n%s%s", Line(p.Title, 200), p.Dialect, Count(len(p.Tasks), "task"), Table(rows), warningLines(p.Warnings))
}
