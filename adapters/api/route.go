package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

type router struct {
	*API
	huma huma.API
}

// route registers an operation, whose errors all go through one mapping.
func route[In, Out any](r router, operation huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	operation.MaxBodyBytes, operation.BodyReadTimeout = maxBody, -1
	if operation.Method != http.MethodGet {
		operation.Parameters = append(operation.Parameters, &huma.Param{
			Name: idempotencyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString}, Description: "A repeat gets the first result.",
		})
	}
	handle = atMoment(r.API, operation, handle)
	huma.Register(r.huma, r.restricted(operation), func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, r.refusal(ctx, err)
		}
		return out, nil
	})
}

func get(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary}
}

func post(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodPost, Path: path, OperationID: id, Summary: summary}
}

func create(path, id, summary string) huma.Operation {
	operation := post(path, id, summary)
	operation.DefaultStatus = http.StatusCreated
	return operation
}

func put(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodPut, Path: path, OperationID: id, Summary: summary}
}

func patch(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodPatch, Path: path, OperationID: id, Summary: summary}
}

func remove(path, id, summary string) huma.Operation {
	return huma.Operation{Method: http.MethodDelete, Path: path, OperationID: id, Summary: summary}
}

// reply is an answer that is only a body.
type reply[T any] struct {
	Body T
}

func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }
