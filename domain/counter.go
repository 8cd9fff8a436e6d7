package domain

// Counter is how many ids of some kind have been taken. Its stream has one event for each.
type Counter int

// Count folds one event.
func Count(c Counter, _ Recorded) Counter { return c + 1 }
