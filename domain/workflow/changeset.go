package workflow

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/turnlog/turnlog/domain"
)

// ChangeSet is a series of edits that apply together or not at all. Each op is an object whose "op" is addNode, updateNode,
// renameNode, removeNode, addEdge, updateEdge, removeEdge or metadata.
type ChangeSet struct {
	ID           string            `json:"id"`
	BaseRevision string            `json:"baseRevision"`
	Author       string            `json:"author"`
	Summary      string            `json:"summary"`
	Ops          []json.RawMessage `json:"ops"`
}

// Rejection says why a change set did not apply.
type Rejection struct {
	Code    string `json:"code"`
	OpIndex *int   `json:"opIndex,omitempty"` // Counted from 0. Nil if no single op is at fault.
	Reason  string `json:"reason"`
}

// The codes of a [Rejection].
const (
	Malformed           = "malformed"
	Stale               = "stale"
	TargetMissing       = "target-missing"
	DuplicateID         = "duplicate-id"
	EdgeEndpointMissing = "edge-endpoint-missing"
)

func (r *Rejection) Error() string {
	if r.OpIndex == nil {
		return r.Code + ": " + r.Reason
	}
	return fmt.Sprintf("%s, at op %d: %s", r.Code, *r.OpIndex, r.Reason)
}

func reject(code, format string, args ...any) *Rejection {
	return &Rejection{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// Apply is [Apply] with this change set.
func (c ChangeSet) Apply(document []byte) (json.RawMessage, error) {
	c.Ops = append([]json.RawMessage{}, c.Ops...)
	text, err := domain.EncodeJSON(c)
	if err != nil {
		return nil, reject(Malformed, "%v", err)
	}
	return Apply(document, text)
}

// Apply returns the workflow as the change set, given as JSON, leaves it. The result is not validated, and its keys are sorted.
// The error is a *[Rejection], unless the document itself is not a JSON object.
func Apply(document, changeSet []byte) (json.RawMessage, error) {
	revision, err := Revision(document)
	if err != nil {
		return nil, err
	}
	set, err := decodeObject(changeSet)
	switch {
	case err != nil:
		return nil, reject(Malformed, "%v", err)
	case set["baseRevision"] != revision:
		return nil, reject(Stale, "the workflow is at revision %s", revision)
	case !is[[]any](set["ops"]):
		return nil, reject(Malformed, "ops is not a list")
	}
	content, _ := decodeObject(document)
	for i, op := range as[[]any](set["ops"]) {
		if rejection := draft(content).apply(as[Object](op)); rejection != nil {
			rejection.OpIndex = &i
			return nil, rejection
		}
	}
	text, err := domain.EncodeJSON(content)
	if err == nil {
		_, err = Revision(text)
	}
	if err != nil {
		return nil, reject(Malformed, "the result cannot be kept: %v", err)
	}
	return text, nil
}

// draft is a private copy of a document, which ops change in place.
type draft Object

func (d draft) apply(op Object) *Rejection {
	switch op["op"] {
	case "addNode":
		return d.addNode(as[Object](op["node"]))
	case "updateNode":
		return d.updateNode(op)
	case "renameNode":
		return d.renameNode(op["id"], op["newId"])
	case "removeNode":
		return d.removeNode(op["id"])
	case "addEdge":
		return d.addEdge(as[Object](op["edge"]))
	case "updateEdge":
		return d.updateEdge(op)
	case "removeEdge":
		return d.remove("edges", op["id"])
	case "metadata":
		return d.setMetadata(op["patch"])
	}
	return reject(Malformed, "op must be addNode, updateNode, renameNode, removeNode, addEdge, updateEdge, removeEdge or metadata")
}

// rules say which values each key takes.
type rules map[string]func(any) bool

var (
	nodeRules     = rules{"id": named, "type": isNodeType, "name": named, "config": is[Object]}
	nodePatch     = rules{"name": named, "config": is[Object]}
	edgeRules     = rules{"id": named, "source": named, "target": named, "priority": isNumber, "isDefault": is[bool]}
	metadataPatch = rules{"name": named, "description": is[string], "version": isNumber}
)

func named(value any) bool { return as[string](value) != "" }

func (r rules) require(what string, object Object) *Rejection {
	for _, key := range sortedKeys(r) {
		if !r[key](object[key]) {
			return reject(Malformed, "the %s's %s is missing or of the wrong type", what, key)
		}
	}
	return nil
}

func (r rules) permit(patch Object) *Rejection {
	for _, key := range sortedKeys(patch) {
		if accepts, known := r[key]; !known {
			return reject(Malformed, "%s cannot be patched", key)
		} else if !accepts(patch[key]) {
			return reject(Malformed, "the patch's %s is empty or of the wrong type", key)
		}
	}
	return nil
}

func sortedKeys[M ~map[string]V, V any](m M) []string { return slices.Sorted(maps.Keys(m)) }

func (d draft) find(list string, id any) (Object, *Rejection) {
	if !named(id) {
		return nil, reject(Malformed, "id is missing or not text")
	}
	for _, member := range as[[]any](d[list]) {
		if as[Object](member)["id"] == id {
			return as[Object](member), nil
		}
	}
	return nil, reject(TargetMissing, "%q is not among the %s", id, list)
}

func (d draft) unused(list string, id any) *Rejection {
	if taken, _ := d.find(list, id); taken != nil {
		return reject(DuplicateID, "%q is already among the %s", id, list)
	}
	return nil
}

func (d draft) add(list string, member Object) *Rejection {
	if rejection := d.unused(list, member["id"]); rejection != nil {
		return rejection
	}
	d[list] = append(as[[]any](d[list]), member)
	return nil
}

func (d draft) remove(list string, id any) *Rejection {
	_, rejection := d.find(list, id)
	if rejection == nil {
		d.drop(list, "id", id)
	}
	return rejection
}

func (d draft) drop(list, key string, id any) {
	if all, ok := d[list].([]any); ok {
		d[list] = slices.DeleteFunc(all, func(member any) bool { return as[Object](member)[key] == id })
	}
}
