package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/attache/attache/pkg/wire"
)

func newToken() *cobra.Command {
	var (
		req    wire.TokenRequest
		ttl    time.Duration
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:               "token",
		Short:             "Mint a short-lived token that a browser may hold",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if ttl < time.Second {
				return usagef("--ttl must be at least 1s")
			}
			req.TTLSeconds = int(ttl.Seconds())
			c, err := connect(cmd)
			if err != nil {
				return err
			}
			token, err := c.CreateToken(cmd.Context(), req)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), token)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), safeLine(token.Token))
			return err
		},
	}
	addUserFlag(cmd)
	cmd.Flags().DurationVar(&ttl, "ttl", 15*time.Minute, "how long the token lives, 24h at most")
	cmd.Flags().StringVarP(&req.Conversation, "conversation", "c", "", "confine the token to this conversation")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the token and its expiry as JSON")
	return cmd
}
