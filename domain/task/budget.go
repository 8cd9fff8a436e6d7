package task

import (
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/run"
)

// BudgetRaised records a person's leave for the task to spend more.
type BudgetRaised struct {
	Limit agent.Budget `json:"limit"`
}

func (BudgetRaised) Type() (string, int) { return "task.budget-raised", 1 }

// SettleBudget applies a person's answer: the same budget again, or the end of the task.
type SettleBudget struct {
	Granted bool
	Spent   agent.Usage
}

func (c SettleBudget) Decide(s State) ([]domain.Event, error) {
	if c.Granted {
		return domain.Events(BudgetRaised{s.Budget.Beyond(c.Spent)})
	}
	return domain.Events(quarantined(run.ByBudget, "The task used up its budget, and no more was allowed."))
}
