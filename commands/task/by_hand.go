package task

import (
	"cmp"
	"context"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/run"
	"github.com/turnlog/turnlog/domain/task"
)

// Visit records that a person enters a task's workspace, and returns its folder.
func (h Handlers) Visit(ctx context.Context, id string) (string, error) {
	j, err := h.jobOf(ctx, id)
	if err != nil {
		return "", err
	}
	switch exists, err := j.workspace.Exists(ctx); {
	case err != nil:
		return "", err
	case !exists && j.Task.HoldsFiles() && !j.Run.Standing(j.Task.ID).Settled():
		return "", task.ErrLostWorkspace(j.Task.ID)
	case !exists:
		return "", task.ErrNoWorkspace(j.Task.ID)
	}
	_, err = commands.Tasks.Execute(ctx, h.Store, j.Task.ID, task.Visit{})
	return j.workspace.Root(), err
}

// Accept takes the files of a task's workspace as they are, and has them gated and landed.
func (h Handlers) Accept(ctx context.Context, id string) error {
	if _, done, err := h.Store.Replay(ctx); done || err != nil {
		return err
	}
	j, err := h.jobOf(ctx, id)
	if err == nil {
		err = j.CheckAtRest()
	}
	if err != nil {
		return err
	}
	found, err := j.presentFiles(ctx, "accepted")
	if err != nil {
		return err
	}
	return j.record(ctx, func(s streams) {
		s.work.Fail(s.situation().CheckAtRest())
		s.task.Decide(task.Accept{Found: found})
		s.dismiss()
		s.run.Decide(run.Admit{Task: j.Task.ID})
	})
}

// Skip gives a task up, so that its dependants go on without it.
func (h Handlers) Skip(ctx context.Context, id string) error {
	_, err := h.Store.Execute(ctx, func(w *commands.Work) {
		s := open(w, id)
		w.Fail(s.situation().CheckAtRest())
		s.skip(task.Skip{})
		s.run.Decide(run.Reopen{})
	})
	return err
}

func (s streams) skip(skip task.Skip) {
	s.task.Decide(skip)
	s.settleUndo(false)
	s.dismiss()
	s.showStanding()
}

func (s streams) dismiss() {
	for _, talk := range s.conversations() {
		talk.Decide(conversation.Dismiss{})
	}
}

func (h Handlers) jobOf(ctx context.Context, id string) (job, error) {
	situation, err := look(ctx, h.Store, id)
	if err = cmp.Or(err, situation.Run.CheckFilesKept()); err != nil {
		return job{}, err
	}
	return h.newJob(situation)
}

// OpenFolder shows a person a task's workspace, and returns its folder.
func (h Handlers) OpenFolder(ctx context.Context, id string) (string, error) {
	root, err := h.Visit(ctx, id)
	if err != nil {
		return "", err
	}
	return root, h.Supply.Show(root)
}
