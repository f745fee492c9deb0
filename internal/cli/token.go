package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

func newToken() *cobra.Command {
	var (
		req    wire.TokenRequest
		ttl    time.Duration
		kinds  []string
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
			for _, kind := range kinds {
				req.Kinds = append(req.Kinds, media.Kind(kind))
			}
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
	cmd.Flags().BoolVar(&req.Library, "library", false, "let it add files to the library, and delete them")
	cmd.Flags().IntVar(&req.MaxFileMB, "max-file-mb", 0, "the largest file that it may upload (default: the server's limits)")
	cmd.Flags().IntVar(&req.StoredMB, "stored-mb", 0, "the total size of the user's files up to which it may upload (default: the server's quota)")
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "the only kinds that it may upload, such as image,pdf")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the token and its expiry as JSON")
	return cmd
}
