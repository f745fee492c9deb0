package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/embedded"
	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

// withScratch runs use with a conversation that is gone afterwards, with its
// files: on the server at ATTACHE_URL if that is set, else on an embedded one.
func withScratch(cmd *cobra.Command, use func(c *client.Client, conversation string) error) error {
	// Otherwise "| head" would end the process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	conversation := "cli-" + rand.Text()
	if os.Getenv(envURL) == "" {
		return withEmbedded(cmd, func(c *client.Client) error { return use(c, conversation) })
	}
	c, err := connect(cmd)
	if err != nil {
		return err
	}
	err = use(c, conversation)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(cmd.Context()), 3*time.Second)
	defer cancel()
	// After an earlier failure, a warning would most likely only repeat its cause.
	if left := c.DeleteConversation(ctx, conversation); left != nil && err == nil {
		warn(cmd, "the files are still on the server, in the conversation %s: %v", conversation, left)
	}
	return err
}

func withEmbedded(cmd *cobra.Command, use func(*client.Client) error) error {
	settings, err := config.FromEnvironment()
	if err != nil {
		return usageError{err}
	}
	settings.UnsentFiles = max(settings.UnsentFiles, wire.MaxRefs) // all are unsent until the one expand call
	dir, err := os.MkdirTemp("", "attache-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	server, err := embedded.Start(cmd.Context(), embedded.Options{
		Addr: "127.0.0.1:0", Dir: dir, Temporary: true, APIKey: rand.Text() + rand.Text(), Settings: settings,
		Logger: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelError})),
	})
	if err != nil {
		return fmt.Errorf("starting the embedded service: %w", err)
	}
	defer server.Close()
	c, err := newClient(cmd, server.URL, server.APIKey)
	if err != nil {
		return err
	}
	return use(c)
}
