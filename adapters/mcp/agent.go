// Package mcp serves Turnlog's tools over the Model Context Protocol: an agent's over HTTP, and the
// operator's over standard input and output. It is internal to the turnlog binary.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/turnlog/turnlog/commands/composition"
	turns "github.com/turnlog/turnlog/commands/conversation"
	stages "github.com/turnlog/turnlog/commands/pipeline"
	"github.com/turnlog/turnlog/commands/task"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/pipeline"
)

// ForAgents returns the agents' server. A token reaches one conversation, for as long as its turn runs.
func ForAgents(conversations *turns.Handlers, compositions *composition.Handlers, tasks task.Handlers, sessions *stages.Handlers, version string) http.Handler {
	caller := func(r *http.Request) (turns.Caller, bool) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		found, ok := conversations.Caller(token)
		return found, ok && strings.EqualFold(scheme, "Bearer")
	}
	schemas := mcp.NewSchemaCache()
	serve := mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		found, ok := caller(r)
		if !ok {
			return nil
		}
		server := mcp.NewServer(&mcp.Implementation{Name: "turnlog", Version: version}, &mcp.ServerOptions{SchemaCache: schemas})
		if bench, composes := compositions.BenchOf(found); composes {
			benchTools{bench}.addTo(server)
		} else if pipeline.IsSession(domain.ScopeOf(found.Turn())) {
			stageTools{tools{found}, sessions}.addTo(server)
		} else {
			tools{found}.addTo(server, found.Reviews())
			if domain.TaskOf(found.Turn()) != "" && !found.Reviews() {
				sourceTools{found, tasks}.addTo(server)
			}
		}
		return server
	}, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: 24 << 20})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		found, ok := caller(r)
		if !ok {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = fmt.Fprintln(w, `{"error":"unauthorized","message":"this needs the TURNLOG_MCP_TOKEN of a running turn"}`)
			return
		}
		ctx, done := found.Within(r.Context())
		defer done()
		serve.ServeHTTP(w, r.WithContext(ctx))
	})
}

// addTool adds a tool whose result is a sentence. An error goes to the model, which can try again.
func addTool[In any](server *mcp.Server, name, description string, handle func(context.Context, In) (string, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description}, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		text, err := handle(ctx, in)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}

type tools struct {
	caller turns.Caller
}

func (t tools) addQuestions(server *mcp.Server) {
	addTool(server, "ask_user_questions", "Ask the person who runs this task one or more questions. "+answerLater, t.askQuestions)
	addTool(server, "request_confirmation", "Ask the person who runs this task for a yes or a no. "+answerLater, t.requestConfirmation)
}

func (t tools) addTo(server *mcp.Server, reviews bool) {
	t.addQuestions(server)
	if published, acts := t.caller.Acts(); acts {
		addPublished(server, published)
		return
	}
	addTool(server, "write_document", "Keep a text for people to read, such as a report. It is not a file of the repository. "+
		"Writing a key again makes a new version.", t.writeDocument)
	addTool(server, "attach_file", "Keep a copy of a file of the current folder for people to see, such as a screenshot. At most 8 MiB.", t.attachFile)
	if reviews {
		addTool(server, "submit_review", "Give your verdict on the change. It cannot land without one.", t.submitReview)
	} else {
		addTool(server, "report_outcome", "Say how your turn ends, as its last act. A turn that changes no file cannot land without it.", t.reportOutcome)
	}
}

const answerLater = "The call returns at once, without the answer: end your turn then, and the answer will be your next prompt."

type question struct {
	ID            string   `json:"id,omitempty"`
	Prompt        string   `json:"prompt"`
	HelpText      string   `json:"helpText,omitempty"`
	SelectionMode string   `json:"selectionMode,omitempty" jsonschema:"With options: single, the default, or multi."`
	Required      bool     `json:"required,omitempty" jsonschema:"Every question gets an answer or feedback, whatever this says."`
	Options       []option `json:"options,omitempty" jsonschema:"Leave out for an answer in free text."`
}

type option struct {
	ID          string `json:"id,omitempty" jsonschema:"Default: the label."`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

func (t tools) askQuestions(ctx context.Context, in struct {
	Questions []question `json:"questions"`
},
) (string, error) {
	questions := make([]agent.Question, len(in.Questions))
	for i, q := range in.Questions {
		asked := agent.Question{ID: q.ID, Kind: agent.FreeText, Prompt: conversation.Paragraphs(q.Prompt, q.HelpText)}
		for _, o := range q.Options {
			asked.Kind, asked.Options = agent.SingleChoice, append(asked.Options, agent.Option{ID: cmp.Or(o.ID, o.Label), Label: o.Label, Description: o.Description})
		}
		if strings.HasPrefix(q.SelectionMode, "multi") {
			asked.Kind = agent.MultiChoice
		}
		questions[i] = asked
	}
	return t.ask(ctx, questions...)
}

func (t tools) requestConfirmation(ctx context.Context, in struct {
	Prompt string `json:"prompt"`
},
) (string, error) {
	return t.ask(ctx, agent.Question{Kind: agent.Confirm, Prompt: in.Prompt})
}

func (t tools) ask(ctx context.Context, questions ...agent.Question) (string, error) {
	ids, err := t.caller.Ask(ctx, questions)
	return fmt.Sprintf("Recorded as %s. End your turn now, and do not guess: the answer will be your next prompt.", strings.Join(ids, ", ")), err
}

func (t tools) writeDocument(ctx context.Context, in struct {
	Key  string `json:"key,omitempty" jsonschema:"The document's name. Default: output."`
	Body string `json:"body" jsonschema:"Its whole text, in Markdown."`
},
) (string, error) {
	key := cmp.Or(in.Key, "output")
	return "Kept as " + key + ".", t.caller.WriteDocument(ctx, key, in.Body)
}

func (t tools) attachFile(ctx context.Context, in struct {
	Path string `json:"path"`
},
) (string, error) {
	name, err := t.caller.AttachFile(ctx, in.Path)
	return "Attached as " + name + ".", err
}

func (t tools) submitReview(ctx context.Context, in struct {
	Verdict  string `json:"verdict" jsonschema:"pass or fail"`
	Findings string `json:"findings,omitempty" jsonschema:"For fail: what must change, and where."`
},
) (string, error) {
	return "Recorded. End your turn now.", t.caller.GiveVerdict(ctx, conversation.Verdict(strings.ToLower(in.Verdict)), in.Findings)
}

func (t tools) reportOutcome(ctx context.Context, in struct {
	Outcome     string   `json:"outcome" jsonschema:"done, blocked (a person must decide or provide something) or nothing-to-change"`
	Note        string   `json:"note,omitempty" jsonschema:"For done: what later tasks and the reviewer should know. Otherwise: why."`
	ManualSteps []string `json:"manualSteps,omitempty" jsonschema:"What a person must still do or check by hand."`
},
) (string, error) {
	if len(in.ManualSteps) > 0 {
		in.Note = conversation.Paragraphs(in.Note, "Manual steps:\n- "+strings.Join(in.ManualSteps, "\n- "))
	}
	verdict := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(in.Outcome))
	return "Recorded. End your turn now.", t.caller.GiveVerdict(ctx, conversation.Verdict(verdict), in.Note)
}
