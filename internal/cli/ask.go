package cli

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/spf13/cobra"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

const bedrockHost = "bedrock/"

type askOptions struct {
	model  string
	attach []string
	paste  bool
}

func newAsk() *cobra.Command {
	var o askOptions
	cmd := &cobra.Command{
		Use:   "ask --model bedrock/MODEL QUESTION",
		Short: "Ask a Bedrock model a question about files",
		Long: `Send a question and its files to a model on Amazon Bedrock, and stream the answer.
The model reads more of a long file by itself.

Name a file in the question as @photo.jpg or @"my notes.pdf". Such a file must be
inside the working folder, and one that fails is only a warning.

Credentials and the region come from the usual AWS settings. The files go through
the service inside this command, or the one at $` + envURL + ` if that is set.`,
		Example: `  attache ask --model bedrock/us.anthropic.claude-sonnet-4-6 'what is in @photo.jpg?'`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			return o.run(cmd, strings.TrimSpace(strings.Join(words, " ")))
		},
	}
	addUserFlag(cmd)
	addModelFlag(cmd, &o.model, "the model, as bedrock/ID")
	cmd.Flags().StringArrayVarP(&o.attach, "attach", "a", nil, "attach this file, from anywhere; may be repeated")
	cmd.Flags().BoolVar(&o.paste, "paste", false, "attach the clipboard's image")
	_ = cmd.MarkFlagRequired("model") // fails only for a flag that does not exist
	return cmd
}

func (o askOptions) run(cmd *cobra.Command, question string) error {
	if !strings.HasPrefix(o.model, bedrockHost) {
		return usagef("ask calls Bedrock, so --model must start with %s", bedrockHost)
	}
	if question == "" {
		return usagef("the question is empty")
	}
	folder, err := openWorkingFolder()
	if err != nil {
		return err
	}
	defer folder.Close()
	var files askedFiles
	if err := files.addFlags(cmd, o); err != nil {
		return err
	}
	files.addMentions(cmd, folder, question)

	aws, err := config.LoadDefaultConfig(cmd.Context())
	if err != nil {
		return fmt.Errorf("reading the AWS settings: %w", err)
	}
	if aws.Region == "" {
		return usagef("set AWS_REGION to the region in which to call Bedrock")
	}
	return withScratch(cmd, func(c *client.Client, conversation string) error {
		ready, err := files.upload(cmd, c, client.UploadOptions{Conversation: conversation, Model: o.model})
		if err != nil {
			return err
		}
		chat := chat{cmd: cmd, files: c, bedrock: bedrockruntime.NewFromConfig(aws), model: o.model, conversation: conversation}
		return chat.answer(question, ready)
	})
}

func openWorkingFolder() (*os.Root, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

// askedFiles are the files of a question, each once.
type askedFiles struct {
	sources []source
	// required counts the first sources, which flags named. The rest are mentions.
	required int
	seen     []fs.FileInfo
}

func (f *askedFiles) add(s source, info fs.FileInfo) {
	if !slices.ContainsFunc(f.seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		f.sources, f.seen = append(f.sources, s), append(f.seen, info)
	}
}

func (f *askedFiles) addFlags(cmd *cobra.Command, o askOptions) error {
	sources, err := fileSources(o.attach)
	if err != nil {
		return err
	}
	for i, path := range o.attach {
		info, err := os.Stat(path)
		if err != nil {
			return usagef("--attach %s: %w", safeLine(path), withoutPath(err))
		}
		f.add(sources[i], info)
	}
	if o.paste {
		pasted, err := clipboardSource(cmd.Context())
		if err != nil {
			return usagef("--paste: %w", err)
		}
		f.sources = append(f.sources, pasted)
	}
	f.required = len(f.sources)
	return nil
}

func (f *askedFiles) addMentions(cmd *cobra.Command, folder *os.Root, question string) {
	paths := findMentions(question)
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		if s, info, err := mentionedFile(folder, path); err != nil {
			warn(cmd, "not attached: %s: %v", path, err)
		} else {
			f.add(s, info)
		}
	}
}

// upload returns the files that are ready.
func (f *askedFiles) upload(cmd *cobra.Command, c *client.Client, options client.UploadOptions) ([]wire.Attachment, error) {
	files, err := uploadAll(cmd, c, f.sources, options)
	if err != nil {
		return nil, err
	}
	var ready []wire.Attachment
	for i, file := range files {
		switch {
		case file.Error == nil:
			ready = append(ready, file)
		case i < f.required:
			return nil, usagef("%s", safeLine(describeRejection(file.Error)))
		default:
			warn(cmd, "not attached: %s", describeRejection(file.Error))
		}
	}
	return ready, nil
}
