package api

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
)

func FuzzPosition(f *testing.F) {
	for _, seed := range []string{"0", "0012", "-1", "9223372036854775808", "1e3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if position, err := parsePosition("after", text); err != nil {
			require.ErrorAs(t, err, new(*domain.Refusal))
		} else {
			require.Equal(t, strings.TrimLeft(text, "0"), strings.TrimLeft(fmt.Sprint(position), "0"))
		}
	})
}
