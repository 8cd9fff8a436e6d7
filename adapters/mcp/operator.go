package mcp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/turnlog/turnlog/adapters/client"
)

// Connect reaches the server, and starts it if need be.
type Connect func(context.Context) (*client.Client, error)

// ServeOperator gives a person's own agent the operator's tools, until standard input ends.
func ServeOperator(ctx context.Context, connect Connect, version string) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "turnlog", Version: version}, nil)
	// An agent starts the user's servers in a turn too, where these tools would let it answer its own requests.
	if os.Getenv("TURNLOG_MCP_TOKEN") == "" {
		addOperatorTools(server, connect)
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}

func addOperatorTools(server *mcp.Server, connect Connect) {
	operate(server, connect, "start_run", "Run a Markdown plan's tasks with a coding agent, in the background. Returns the run.", startRun)
	operate(server, connect, "status", "Get a run with its tasks or, without a run, list all runs.", status)
	operate(server, connect, "steer", "Queue an instruction for a task's next turn, restart the task, or both.", steer)
	operate(server, connect, "inbox", "List the questions, permissions, approvals and budgets that wait for a person.", inbox)
	operate(server, connect, "answer", "Answer a decision from the inbox, with a value or with feedback.", answer)
}

// operate adds a tool that calls the API, and returns its JSON. It connects for each call, since a
// session can outlast a server.
func operate[In any](server *mcp.Server, connect Connect, name, description string, call func(context.Context, *client.Client, In) (any, error)) {
	addTool(server, name, description, func(ctx context.Context, in In) (string, error) {
		api, err := connect(ctx)
		if err != nil {
			return "", err
		}
		result, err := call(ctx, api, in)
		if err != nil {
			return "", err
		}
		text, err := json.Marshal(result)
		return string(text), err
	})
}

func startRun(ctx context.Context, api *client.Client, in struct {
	Plan     string   `json:"plan" jsonschema:"The plan's file, absolute or from the repository."`
	Repo     string   `json:"repo,omitempty" jsonschema:"Default: the current folder."`
	Agent    string   `json:"agent,omitempty"`
	Model    string   `json:"model,omitempty"`
	Reviewer string   `json:"reviewer,omitempty"`
	Gates    []string `json:"gates,omitempty" jsonschema:"Shell commands that each task must pass."`
	Parallel *int     `json:"parallel,omitempty"`
	MaxCost  *float64 `json:"maxCost,omitempty" jsonschema:"In US dollars."`
},
) (any, error) {
	repo, err := filepath.Abs(in.Repo)
	if err != nil {
		return nil, err
	}
	return api.StartRun(ctx, client.StartRun{Plan: in.Plan, RunOptions: client.RunOptions{
		Repo: repo, Agent: in.Agent, Model: in.Model, Reviewer: in.Reviewer, Gates: in.Gates, Parallel: in.Parallel, MaxCost: in.MaxCost,
		Environment: client.Environment{Env: os.Environ()},
	}})
}

type ofRun struct {
	Run string `json:"run,omitempty" jsonschema:"Such as r12."`
}

func status(ctx context.Context, api *client.Client, in ofRun) (any, error) {
	if in.Run == "" {
		return api.Runs(ctx)
	}
	return api.Run(ctx, in.Run)
}

func inbox(ctx context.Context, api *client.Client, in ofRun) (any, error) {
	return api.Decisions(ctx, in.Run)
}

func steer(ctx context.Context, api *client.Client, in struct {
	Task string `json:"task" jsonschema:"Such as r12.E1."`
	client.SteerTask
},
) (any, error) {
	return api.Steer(ctx, in.Task, in.SteerTask)
}

func answer(ctx context.Context, api *client.Client, in struct {
	Decision string `json:"decision"`
	client.Answer
},
) (any, error) {
	return api.Answer(ctx, in.Decision, in.Answer)
}
