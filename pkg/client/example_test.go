package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

func Example() {
	ctx := context.Background()
	files, err := client.New(client.Config{URL: os.Getenv("ATTACHE_URL"), APIKey: os.Getenv("ATTACHE_API_KEY")})
	if err != nil {
		log.Fatal(err)
	}
	alice := files.For("alice")

	file, err := alice.Upload(ctx, "notes.txt", strings.NewReader("The kettle is on."), client.UploadOptions{})
	if rejected, ok := errors.AsType[*client.RejectedError](err); ok {
		fmt.Println("Tell the user:", rejected.Message)
		return
	}
	if err != nil {
		log.Fatal(err)
	}

	expansion, err := alice.Expand(ctx, wire.ExpandRequest{
		Model:        "anthropic/claude-sonnet-4-6",
		Conversation: "c1",
		Refs:         []wire.Ref{{ID: file.ID, Turn: 0}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", expansion.Items[0].Parts)
}
