// Package migrations holds the SQL that builds the log's tables. Migrations only go forward, and
// one that has been released never changes. It is internal to the turnlog binary.
package migrations

import "embed"

// Files holds the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS

// OldestMajor is the first version of PostgreSQL that can hold a log: it ends idle sessions, and takes
// the log's types in binary without their numbers.
const OldestMajor = 14
