package report

import (
	"fmt"
	"strings"

	"github.com/turnlog/turnlog/domain/agent"
)

// Tokens is a usage with its total and no cost. Input leaves out the cached tokens.
func Tokens(input, output, cached int64) agent.Usage {
	return agent.Usage{TotalTokens: input + output + cached, InputTokens: input, OutputTokens: output, CachedTokens: cached}
}

// mostSpent is beyond any real count of tokens or dollars, and keeps every sum one that the log can hold.
const mostSpent = 1e12

// believed takes a figure that no agent can have spent for none.
func believed[N int64 | float64](figure N) N {
	if figure > 0 && figure <= mostSpent {
		return figure
	}
	return 0
}

// SpentSoFar takes a count of the whole turn, and reports what exceeds the earlier counts.
// So a protocol can give lower bounds early and the agent's own sum at the end.
func (r *Reporter) SpentSoFar(total agent.Usage) {
	r.tell(func() {
		more := agent.Usage{
			TotalTokens:  max(0, believed(total.TotalTokens)-r.spent.TotalTokens),
			InputTokens:  max(0, believed(total.InputTokens)-r.spent.InputTokens),
			OutputTokens: max(0, believed(total.OutputTokens)-r.spent.OutputTokens),
			CachedTokens: max(0, believed(total.CachedTokens)-r.spent.CachedTokens),
		}
		if total.Cost != nil && believed(*total.Cost) > 0 { // Agents say zero when they know no price.
			if r.spent.Cost == nil {
				more.Cost = total.Cost
			} else if *total.Cost > *r.spent.Cost {
				more.Cost = new(*total.Cost - *r.spent.Cost)
			}
		}
		if more != (agent.Usage{}) {
			r.progress()
			r.spent = r.spent.Plus(more)
			r.observer.Usage(more)
		}
	})
}

// SessionCost takes a running total that covers the session's earlier turns too.
func (r *Reporter) SessionCost(total float64) {
	var turn float64
	total = believed(total)
	r.tell(func() {
		if r.spent.Cost != nil {
			turn = *r.spent.Cost
		}
		switch {
		case total >= r.session.Cost:
			turn += total - r.session.Cost
		case total > 0: // The agent has lost its count and started again.
			turn += total
		default:
			return
		}
		r.session.Cost = total
	})
	r.SpentSoFar(agent.Usage{Cost: &turn})
}

// tokenCounts follows the id of a session whose agent counts tokens across processes.
const tokenCounts = "input=%d,output=%d,cached=%d"

// SessionID returns the id by which the agent itself knows a session.
func SessionID(session agent.Session) string {
	id, _, _ := strings.Cut(session.ID, "#")
	return id
}

// SessionTokens takes a count that covers the session's earlier turns too, and keeps it with the
// session for the next turn.
func (r *Reporter) SessionTokens(total agent.Usage) {
	var input, output, cached int64
	r.tell(func() {
		if id, counts, _ := strings.Cut(r.session.ID, "#"); id != "" {
			_, _ = fmt.Sscanf(counts, tokenCounts, &input, &output, &cached) // A new session has none.
			r.session.ID = id + "#" + fmt.Sprintf(tokenCounts, total.InputTokens, total.OutputTokens, total.CachedTokens)
		}
	})
	if total.TotalTokens >= input+output+cached { // Otherwise the agent has started its count again.
		total = Tokens(total.InputTokens-input, total.OutputTokens-output, total.CachedTokens-cached)
	}
	r.SpentSoFar(total)
}
