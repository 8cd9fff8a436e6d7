package api

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARouteIsInTheFileThatItsPathNames(t *testing.T) {
	parameters := regexp.MustCompile(`/\{\w+\}`)
	for path, item := range Description().Paths {
		words := strings.Split(strings.ReplaceAll(parameters.ReplaceAllString(path, ""), "-", "_"), "/")[1:]
		file := strings.Join(words[:min(2, len(words))], "_") + ".go"
		source, err := os.ReadFile(file)
		if os.IsNotExist(err) {
			file = words[0] + ".go"
			source, err = os.ReadFile(file)
		}
		require.NoError(t, err, path)
		for _, operation := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if operation != nil {
				declared := strings.Contains(string(source), strconv.Quote(path)+", "+strconv.Quote(operation.OperationID))
				assert.True(t, declared, "%s %s belongs in %s, with its path written out", operation.Method, path, file)
			}
		}
	}
}
