package task

// CheckStarted records that a test run's check is about to be evaluated. Index counts its checks from 0.
type CheckStarted struct {
	Index int `json:"index"`
}

// CheckEnded records whether the output met it. Its body says why not.
type CheckEnded struct {
	Index  int    `json:"index"`
	Passed bool   `json:"passed"`
	Detail string `json:"-"`
}

// Finished records that a test run's task has done its work, of which nothing lands.
type Finished struct{}

func (CheckStarted) Type() (string, int) { return "check.start", 1 }
func (CheckEnded) Type() (string, int)   { return "check.done", 1 }
func (Finished) Type() (string, int)     { return "task.finished", 1 }
func (e CheckEnded) Body() string        { return e.Detail }
