package api

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestASessionEndsWithItsTimeOrItsToken(t *testing.T) {
	now, own := time.Now(), sessions("token")
	admits := func(value string, at time.Time) bool {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.AddCookie(&http.Cookie{Name: own.cookieName(), Value: value})
		return own.admit(request, at) != ""
	}
	assert.True(t, admits(own.begin("hash", now).Value, now))
	assert.False(t, admits(own.begin("hash", now).Value, now.Add(sessionLife)))
	assert.False(t, admits(strings.Replace(own.begin("hash", now).Value, "hash", "other", 1), now))
	assert.False(t, admits("9"+own.begin("hash", now).Value, now))
	assert.False(t, admits(sessions("other").begin("hash", now).Value, now))
}
