// Command openapi prints the API's description without a server, for the web app's types.
// It is a tool of the build, and no part of the product.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/turnlog/turnlog/adapters/api"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(api.Description()); err != nil {
		log.Fatal(err)
	}
}
