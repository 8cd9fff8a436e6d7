package api

import (
	"context"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/access"
)

func (r router) routeTokens() {
	route(r, get("/tokens", "listTokens", "List the named tokens"), func(ctx context.Context, _ *struct{}) (*reply[[]client.Token], error) {
		tokens, err := r.Access.List(ctx)
		return answer(each(tokens, viewToken), err)
	})
	route(r, create("/tokens", "createToken", "Make a named token, whose secret is shown this once"), func(ctx context.Context, in *struct{ Body client.Person }) (*reply[client.CreatedToken], error) {
		secret, token, err := r.Access.Create(ctx, access.Person{Name: in.Body.Name, Role: access.Role(in.Body.Role)})
		return answer(client.CreatedToken{Token: viewToken(token), Secret: secret}, err)
	})
	route(r, remove("/tokens/{id}", "revokeToken", "End a token and its sessions"), func(ctx context.Context, in *byID) (*struct{}, error) {
		return nil, r.Access.Revoke(ctx, in.ID)
	})
}

func viewPerson(person access.Person) client.Person {
	return client.Person{Name: person.Name, Role: string(person.Role)}
}

func viewToken(token access.Token) client.Token {
	return client.Token{Person: viewPerson(token.Person), CreatedAt: token.Time}
}
