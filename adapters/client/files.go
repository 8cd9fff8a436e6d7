package client

// TaskFile is one of a task's files, as it was last saved.
type TaskFile struct {
	Path      string `json:"path"`
	Text      string `json:"text" doc:"Empty for a binary file."`
	Binary    bool   `json:"binary"`
	Truncated bool   `json:"truncated" doc:"Only its first MiB is given."`
}
