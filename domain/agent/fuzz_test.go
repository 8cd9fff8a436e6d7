package agent_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/agent"
)

func FuzzAnswer(f *testing.F) {
	f.Add(uint8(0), " Yes")
	f.Add(uint8(2), "tea, with milk")
	f.Add(uint8(2), "B,a")
	f.Fuzz(func(t *testing.T, kind uint8, typed string) {
		options := []agent.Option{{ID: "a", Label: "Tea, with milk"}, {ID: "b", Label: "a"}}
		question := []agent.Question{{Kind: agent.Confirm}, {Kind: agent.SingleChoice, Options: options}, {Kind: agent.MultiChoice, Options: options}}[kind%3]
		value, err := question.Accept(typed)
		if err != nil {
			require.ErrorAs(t, err, new(*domain.Refusal))
			return
		}
		var stored any
		require.NoError(t, json.Unmarshal([]byte(domain.JSON(value)), &stored))
		again, err := question.Accept(stored)
		require.NoError(t, err)
		require.Equal(t, value, again)
	})
}
