package console

import (
	"cmp"
	"slices"

	"github.com/turnlog/turnlog/adapters/client"
)

// Sources shows what a task's workspace holds.
func Sources(sources client.WorkspaceSources) string {
	rows := make([][]string, len(sources.Repositories)+len(sources.Folders))
	for _, repository := range sources.Repositories {
		rows[repository.Position] = []string{"  " + repository.Name, Line(cmp.Or(repository.RemoteURL, repository.LocalPath), 400), "lands on " + Safe(repository.Branch)}
	}
	for _, folder := range sources.Folders {
		rows[folder.Position] = []string{"  " + folder.Name, Line(folder.LocalPath, 400), "linked; no diff or undo covers it"}
	}
	heading := "The workspace of " + sources.TaskID
	if sources.Path != "" {
		heading += ", in " + Safe(sources.Path)
	}
	return heading + ":\n" + Table(rows)
}

// otherBranches returns each branch of an attached repository that holds work of some tasks, once.
func otherBranches(tasks []client.Task) (landings []client.Landing) {
	for _, task := range tasks {
		for _, landing := range task.Landings {
			if !slices.ContainsFunc(landings, func(other client.Landing) bool { return other.Repo == landing.Repo && other.Branch == landing.Branch }) {
				landings = append(landings, landing)
			}
		}
	}
	return landings
}

func landedElsewhere(tasks ...client.Task) (rows [][]string) {
	for _, landing := range otherBranches(tasks) {
		rows = append(rows, []string{"Also landed", "on " + Safe(landing.Branch) + " in " + Line(landing.Repo, 1000)})
	}
	return rows
}

// LeftOut warns of the work in attached repositories that a command has passed over, and has not "pushed", say.
func LeftOut(run client.Run, done string) string {
	var warnings []string
	for _, landing := range otherBranches(run.Tasks) {
		warnings = append(warnings, "only the run's own repository is "+done+", and not its work on "+landing.Branch+" in "+landing.Repo)
	}
	return warningLines(warnings)
}
