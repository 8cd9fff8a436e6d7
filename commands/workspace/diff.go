package workspace

// MaxPatch is the size in bytes at which a patch is cut.
const MaxPatch = 8 << 20

// Diff is a change to files.
type Diff struct {
	Files     []FileChange `json:"files"`
	Patch     string       `json:"patch"`
	Truncated bool         `json:"truncated"` // The patch was cut at its size limit; Files is whole.
}

// FileChange is one file of a Diff.
type FileChange struct {
	Repository string `json:"repository"`
	Path       string `json:"path"`
	OldPath    string `json:"oldPath,omitempty"`
	Status     string `json:"status"` // added, modified, deleted or renamed
	Additions  int    `json:"additions"`
	Deletions  int    `json:"deletions"`
	Binary     bool   `json:"binary"`
}
