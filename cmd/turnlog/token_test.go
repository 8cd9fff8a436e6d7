package main

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/adapters/client"
)

func (u *user) token(name, role string) string {
	return asJSON[client.CreatedToken](u, 0, "token", "create", name, "--role", role).Secret
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	u := newUser(t)
	roles := []string{"viewer", "member", "admin"}
	tokens := []string{u.token("viewer", "viewer"), u.token("member", "member"), u.token("admin", "admin")}
	forAdmins := []string{
		"listTokens", "createToken", "revokeToken", "defineAgent", "removeAgent", "pauseAgent", "resumeAgent", "purgeText", "collectGarbage", "rebuildProjections",
		"openWorkspaceFolder",
	}
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string
			Role        string `json:"x-role"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(u.http("GET", "/api/v1/openapi.json", "").body), &document))
	require.Contains(t, document.Paths, "/tokens")

	for path, methods := range document.Paths {
		for method, operation := range methods {
			needed := "member"
			if slices.Contains(forAdmins, operation.OperationID) {
				needed = "admin"
			} else if method == "get" || operation.OperationID == "createSignInLink" {
				needed = "viewer"
			}
			assert.Equal(t, needed, operation.Role, "%s %s", method, path)

			target := "/api/v1" + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "99")
			for rank, role := range roles {
				response, err := http.DefaultClient.Do(u.newRequest(strings.ToUpper(method), target, "{", "Authorization", "Bearer "+tokens[rank]))
				require.NoError(t, err)
				require.NoError(t, response.Body.Close())
				assert.NotEqual(t, http.StatusUnauthorized, response.StatusCode)
				assert.Equal(t, rank < slices.Index(roles, needed), response.StatusCode == http.StatusForbidden, "%s %s as %s: %s", method, path, role, response.Status)
			}
		}
	}
}

func TestATokenActsUnderItsNameUntilItIsRevoked(t *testing.T) {
	u := newUser(t)
	first, second, viewer := "Bearer "+u.token("first", "member"), "Bearer "+u.token("second", "member"), "Bearer "+u.token("wall", "viewer")
	assert.Regexp(t, `first +member .*\nsecond +member .*\nwall +viewer`, u.turnlog(0, "token", "list"))

	for _, token := range []string{first, second} { // One person's key does not replay another's write.
		created := u.http("POST", "/api/v1/compositions", `{"name": "Draft"}`, "Authorization", token, "Idempotency-Key", "same")
		require.Less(t, created.status, 300, created.body)
	}
	assert.Equal(t, "400 secret-in-content", u.http("POST", "/api/v1/compositions", `{"name": "`+strings.TrimPrefix(first, "Bearer ")+`"}`).refusal())
	created := u.events("composition.created")
	require.Len(t, created, 2)
	assert.Equal(t, []string{"first", "second"}, []string{created[0].Actor.ID, created[1].Actor.ID})
	assert.NotContains(t, u.turnlog(0, "log", "export"), "tln_")

	link, err := client.New(u.server().URL, strings.TrimPrefix(viewer, "Bearer ")).CreateSignInLink(t.Context(), "/")
	require.NoError(t, err)
	signIn, err := http.DefaultTransport.RoundTrip(u.newRequest("GET", strings.TrimPrefix(link.URL, u.server().URL), "", "Authorization", ""))
	require.NoError(t, err)
	require.NoError(t, signIn.Body.Close())
	browser := []string{"Authorization", "", "Cookie", signIn.Cookies()[0].Name + "=" + signIn.Cookies()[0].Value}
	assert.JSONEq(t, `{"name": "wall", "role": "viewer"}`, u.http("GET", "/api/v1/me", "", browser...).body)
	assert.Equal(t, "403 forbidden", u.http("POST", "/api/v1/compositions", "{}", browser...).refusal())

	stream, err := http.DefaultClient.Do(u.newRequest("GET", "/api/v1/events", "", "Authorization", viewer))
	require.NoError(t, err)
	defer func() { _ = stream.Body.Close() }()
	u.turnlog(0, "token", "revoke", "wall")
	_, err = io.Copy(io.Discard, stream.Body)
	require.NoError(t, err, "the stream ends")
	assert.Equal(t, "401 unauthorized", u.http("GET", "/api/v1/me", "", "Authorization", viewer).refusal())
	assert.Equal(t, "401 unauthorized", u.http("GET", "/api/v1/me", "", browser...).refusal())
	assert.Equal(t, outcome{stderr: "No event matches.\n"}, u.try("log", "show", "--actor", "wall"))

	u.env = append(u.env, "TURNLOG_URL="+u.server().URL, "TURNLOG_TOKEN="+strings.TrimPrefix(viewer, "Bearer "))
	assert.Contains(t, u.turnlog(1, "runs"), "the token is missing, wrong or revoked")
	u.env = append(u.env, "TURNLOG_URL="+strings.TrimPrefix(u.server().URL, "http://"))
	assert.Contains(t, u.turnlog(1, "runs"), "TURNLOG_URL must begin with http:// or https://")
}
