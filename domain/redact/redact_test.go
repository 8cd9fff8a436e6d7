package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/turnlog/turnlog/domain/domaintest"
	"github.com/turnlog/turnlog/domain/redact"
)

// The tokens are put together here so that no scanner takes this file for a leak.
var (
	filler     = strings.Repeat("aB3d", 10)
	privateKey = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + filler + "\n" + filler + "\nQQ==\n-----END RSA PRIVATE KEY-----"
)

func TestString(t *testing.T) {
	redactor := redact.New(`open "sesame" now`, "hunter2-hunter2")
	for text, want := range map[string]string{
		"key=sk-ant-" + filler + ".":              "key=[redacted].",
		`{"out":"a\nghp_` + filler + `"}`:         `{"out":"a\n[redacted]"}`,
		"\x1b[31mghp_" + filler:                   "\x1b[31m[redacted]",
		"AKIA" + "ABCDEFGH12345678":               "[redacted]",
		"Authorization: Bearer " + filler:         "Authorization: Bearer [redacted]",
		"postgres://app:s3cret@db/app":            "postgres://app:[redacted]@db/app",
		privateKey:                                "-----BEGIN RSA PRIVATE" + " KEY-----\n[redacted]\n-----END RSA PRIVATE KEY-----",
		`say open "sesame" now!`:                  "say [redacted]!",
		`{"text":"open \"sesame\" now"}`:          `{"text":"[redacted]"}`,
		"hunter2-hunter2-hunter2":                 "[redacted]",
		"task-" + filler:                          "task-" + filler,
		"http://localhost:8080/a@b":               "http://localhost:8080/a@b",
		"postgres://app:${PASSWORD}@db":           "postgres://app:${PASSWORD}@db",
		"sk-learn-is-a-library-for-machine-users": "sk-learn-is-a-library-for-machine-users",
	} {
		assert.Equal(t, want, redactor.String(text))
	}
}

func TestValuesTakesSecretsAndLeavesOrdinarySettings(t *testing.T) {
	assert.Equal(t, []string{"k-12345678", "correct horse battery", "p4ssw0rd!"}, redact.Values([]string{
		"ACME_API_KEY=k-12345678", "db_password=correct horse battery", "DATABASE_URL=postgres://app:p4ssw0rd!@db/app",
		"PATH=/usr/bin:/bin", "POSTGRES_PASSWORD=postgres", "USE_TOKEN=true", "TOKEN_FILE=/run/secrets/token", "MAX_TOKENS=10000000",
	}))
}

func TestStreamEqualsStringHoweverTheTextIsSplit(t *testing.T) {
	redactor := redact.New("two words here", "line one\nline two")
	parts := rapid.SampledFrom([]string{
		"two words here", "line one\nline two", "two words", "ghp_" + filler, "Bearer " + filler,
		"https://me:pw123@host", privateKey, "plain", "é", "sk-",
	})
	domaintest.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{" ", "\n", ", "}).Draw(t, "separator")
		text := strings.Join(rapid.SliceOfN(parts, 0, 8).Draw(t, "parts"), separator)
		stream, got := redactor.Stream(), ""
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, min(len(rest), 30)).Draw(t, "size")
			got, rest = got+stream.Push(rest[:n]), rest[n:]
		}
		require.Equal(t, redactor.String(text), got+stream.Flush())
	})
}

func TestStreamHoldsBackLittle(t *testing.T) {
	stream := redact.New().Stream()
	assert.Equal(t, "hello ", stream.Push("hello wor"))
	assert.Greater(t, len(stream.Push(strings.Repeat("x", 1<<20))), 1<<20-32<<10)
}

func TestAnExampleLoginStaysAsItIs(t *testing.T) {
	const examples = "postgres://app:app@localhost redis://me:password@db"
	assert.Equal(t, examples+" x://app:[redacted]@db", redact.New().String(examples+" x://app:hunter2@db"))
}

func TestAWordOfFalseStartsHidesNoTokenAfterIt(t *testing.T) {
	noise := strings.Repeat("eyJ-", 1<<18) // Read anew from each start, it would take minutes.
	assert.Equal(t, noise+"..[redacted]", redact.New().String(noise+"..eyJabcdefgh.abcdefgh.abcdefgh"))
}

func TestAStreamKnowsAWordThatBeganInAnEarlierPiece(t *testing.T) {
	stream, word := redact.New().Stream(), strings.Repeat("Ab1", 8)
	assert.Equal(t, "PallBearer "+word, stream.Push("PallBearer ")+stream.Push(word)+stream.Flush())
}
