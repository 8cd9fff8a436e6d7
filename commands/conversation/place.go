package conversation

import (
	"context"
	"errors"

	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	space "github.com/turnlog/turnlog/domain/workspace"
)

// Place is as much of a workspace as a turn needs.
type Place interface {
	workspace.Runner
	workspace.Lender
	Exists(ctx context.Context) (bool, error)
	Snapshot(ctx context.Context, name string) (space.Snapshot, error)
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
}

// Scratch is the Place of an agent whose work is not in files: a folder of which nothing is kept.
type Scratch struct {
	workspace.Runner
}

func (Scratch) Exists(context.Context) (bool, error) { return true, nil }

func (Scratch) Snapshot(context.Context, string) (space.Snapshot, error) {
	return space.Snapshot{}, nil
}

func (s Scratch) Lend(ctx context.Context, folder string, files []space.File) error {
	lender, ok := s.Runner.(workspace.Lender)
	if !ok {
		return errors.ErrUnsupported
	}
	return lender.Lend(ctx, folder, files)
}

func (Scratch) ReadFile(context.Context, string, int64) ([]byte, error) {
	return nil, domain.Conflict("no-workspace", "no file of this folder is kept; put the content into your answer")
}
