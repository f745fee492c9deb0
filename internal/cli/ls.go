package cli

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/attache/attache/pkg/wire"
)

func newLs() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "ls CONVERSATION",
		Short:             "List a conversation's files",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := connect(cmd)
			if err != nil {
				return err
			}
			files, err := c.List(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return printRecords(cmd.OutOrStdout(), files, asJSON)
		},
	}
	addUserFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each record as a line of JSON, with its download URL")
	return cmd
}

// printRecords writes a line for each file, with its id first.
func printRecords(w io.Writer, files []wire.Attachment, asJSON bool) error {
	if asJSON {
		return printJSONLines(w, files)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, file := range files {
		about := cmp.Or(file.Summary, file.Name)
		if file.Error != nil {
			about = describeRejection(file.Error)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", safeLine(file.ID), safeLine(string(file.Status)), safeLine(about))
	}
	return table.Flush()
}
