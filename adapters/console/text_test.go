package console

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEmptyLastCellKeepsTheColumnsAligned(t *testing.T) {
	assert.Equal(t, "1  BLOCKED    waits\n2  DONE\n3  COMMITTED  landed\n", Table([][]string{
		{"1", "BLOCKED", "waits"}, {"2", "DONE", ""}, {"3", "COMMITTED", "landed"},
	}))
}
