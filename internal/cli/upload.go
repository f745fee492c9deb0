package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

func newUpload() *cobra.Command {
	var (
		options    client.UploadOptions
		retainDays int
		asJSON     bool
	)
	cmd := &cobra.Command{
		Use:   "upload FILE...",
		Short: "Upload files, and print their ids",
		Long: `Upload files, wait until they are ready, and print their ids.

With --conversation they are attached to it. Otherwise they are unsent, and the
server removes them after a day unless they are attached or expanded. With
--library they stay until they are deleted.

If an upload is interrupted, the same command goes on from what has arrived.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("retain-days") {
				options.RetainDays = &retainDays
			}
			return runUpload(cmd, paths, options, asJSON)
		},
	}
	addUserFlag(cmd)
	addModelFlag(cmd, &options.Model, "refuse a file that this model could not use")
	cmd.Flags().StringVarP(&options.Conversation, "conversation", "c", "", "attach the files to this conversation")
	cmd.Flags().IntVar(&retainDays, "retain-days", 0, "days to keep a file after its last use, 0 for as long as a conversation holds it (default: the server's)")
	cmd.Flags().BoolVar(&options.Library, "library", false, "keep the files in the user's library")
	addEncodingFlag(cmd, &options.Encoding)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each record as a line of JSON")
	return cmd
}

func addEncodingFlag(cmd *cobra.Command, encoding *string) {
	cmd.Flags().StringVar(encoding, "encoding", "", "the `name` of the texts' encoding, such as windows-1250 (default: a guess)")
}

func runUpload(cmd *cobra.Command, paths []string, options client.UploadOptions, asJSON bool) error {
	c, err := connect(cmd)
	if err != nil {
		return err
	}
	sources, err := fileSources(paths)
	if err != nil {
		return err
	}
	files, err := uploadAll(cmd, c, sources, options)
	if err != nil {
		return err
	}
	ready := slices.DeleteFunc(slices.Clone(files), func(file wire.Attachment) bool { return file.Error != nil })
	if options.Conversation != "" {
		// Each file gets its own call, since the files do not form one message.
		for _, file := range ready {
			if _, err := c.Attach(cmd.Context(), options.Conversation, wire.AttachRequest{IDs: []string{file.ID}}); err != nil {
				return fmt.Errorf("attaching %s: %w", file.Name, err)
			}
		}
	}
	shown := ready
	if asJSON {
		shown = files
	}
	if err := printRecords(cmd.OutOrStdout(), shown, asJSON); err != nil {
		return err
	}
	return reportRejections(cmd, files)
}
