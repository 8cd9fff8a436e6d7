// Package composition holds the workbench's use cases, and the reactor that gives its agents their turns.
// It is internal to the turnlog binary.
package composition

import (
	"context"
	"slices"
	"strings"

	"github.com/turnlog/turnlog/commands"
	"github.com/turnlog/turnlog/commands/agent"
	turns "github.com/turnlog/turnlog/commands/conversation"
	"github.com/turnlog/turnlog/commands/workspace"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/conversation"
	"github.com/turnlog/turnlog/domain/published"
	"github.com/turnlog/turnlog/domain/workflow"
)

// Handlers are the use cases of compositions and of the catalog.
type Handlers struct {
	Store         *commands.Store
	Conversations *turns.Handlers
	Agents        agent.Handlers
	Vault         commands.Vault
	// Scratch returns the empty folder in which a scope's agent runs, and makes it.
	Scratch func(scope string) (workspace.Runner, error)
	// Env is the server's environment. Agents run in it, and secrets come from it.
	Env []string
	// Imported is the last position that came with an import. No turn asked for up to there is started.
	Imported domain.Position
}

type stream = *commands.Stream[composition.State]

// execute decides on a composition that exists.
func (h *Handlers) execute(ctx context.Context, id int, decide func(*commands.Work, stream)) ([]domain.Recorded, error) {
	return h.Store.Execute(ctx, func(w *commands.Work) {
		if drafts := commands.Compositions.Open(w, composition.Scope(id)); drafts.State.Exists() {
			decide(w, drafts)
		} else {
			w.Fail(composition.ErrNotFound(id))
		}
	})
}

func (h *Handlers) decide(ctx context.Context, id int, command domain.Command[composition.State]) error {
	_, err := h.execute(ctx, id, func(_ *commands.Work, drafts stream) { drafts.Decide(command) })
	return err
}

func (h *Handlers) state(ctx context.Context, id int) (composition.State, error) {
	state, err := commands.Compositions.State(ctx, h.Store, composition.Scope(id))
	if err == nil && !state.Exists() {
		err = composition.ErrNotFound(id)
	}
	return state, err
}

// refuseSecrets refuses text that the log would mask, since a masked script would no longer work.
func (h *Handlers) refuseSecrets(scope string, texts ...string) error {
	// Agents inherit the server's environment, so what a draft calls a secret must be masked from now on.
	named := workflow.ActionType{Environment: map[string]string{"": strings.Join(texts, "\n")}}.Secrets()
	if err := h.Vault.Declare(slices.DeleteFunc(named, func(name string) bool { return !h.hasSecret(name) })); err != nil {
		return err
	}
	redactor, err := h.Store.Redactor(scope)
	if err == nil && slices.ContainsFunc(texts, func(text string) bool { return redactor.String(text) != text }) {
		return domain.Invalid("secret-in-content", "this holds a secret, and would be recorded: refer to it as ${secret:NAME} in an action type's environment")
	}
	return err
}

func (h *Handlers) read(scope string, document []byte) (composition.Content, error) {
	content, err := composition.Read(document)
	if err == nil {
		err = h.refuseSecrets(scope, content.Text, unescaped(document))
	}
	return content, err
}

// unescaped spells JSON without needless escapes, which would hide a secret: Go's encoder writes & as \u0026.
func unescaped(document []byte) string {
	value, _ := workflow.Decode(document) // What cannot be read is refused elsewhere.
	return domain.JSON(value)
}

func (h *Handlers) hasSecret(name string) bool {
	return slices.ContainsFunc(h.Env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
}

// Create makes a composition and returns its id. With a seed, it holds copies of that published workflow and of all that it uses.
func (h *Handlers) Create(ctx context.Context, create composition.Create, seed int) (int, error) {
	if err := h.refuseSecrets("", create.Name, create.Agent, create.Model); err != nil {
		return 0, err
	}
	recorded, err := h.Store.Execute(ctx, func(w *commands.Work) {
		numbers := commands.CompositionNumbers.Open(w, commands.All)
		numbers.Decide(composition.Number{})
		create.ID = int(numbers.State)
		drafts := commands.Compositions.OpenNew(w, composition.Scope(create.ID))
		if drafts.Decide(create); seed != 0 {
			catalog := commands.Catalog.Open(w, commands.All).State
			workflow, err := catalog.ByID(published.Workflow, seed)
			w.Fail(err)
			copyWithUses(w, drafts, catalog, workflow)
		}
	})
	if err != nil {
		return 0, err
	}
	return recorded[0].Event.(composition.Numbered).ID, nil
}

// Update renames a composition, or changes its apply mode.
func (h *Handlers) Update(ctx context.Context, id int, update composition.Update) error {
	if update.Name != nil {
		if err := h.refuseSecrets(composition.Scope(id), *update.Name); err != nil {
			return err
		}
	}
	return h.decide(ctx, id, update)
}

// Delete ends a composition, with its running turn and its agent's questions.
func (h *Handlers) Delete(ctx context.Context, id int) error {
	_, err := h.execute(ctx, id, func(w *commands.Work, drafts stream) {
		drafts.Decide(composition.Delete{})
		interrupt(w, drafts)
		talkOf(w, drafts).Decide(conversation.Withdraw{})
	})
	return err
}
