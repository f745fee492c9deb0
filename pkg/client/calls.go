package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/attache/attache/pkg/wire"
)

// CreateToken mints a token with which a browser uploads this user's files.
func (c *Client) CreateToken(ctx context.Context, req wire.TokenRequest) (token wire.Token, err error) {
	err = c.call(ctx, http.MethodPost, "/v1/tokens", req, &token)
	return token, err
}

// Create makes a file's record, for a caller that uploads the bytes itself. Most callers want
// [Client.Upload].
func (c *Client) Create(ctx context.Context, req wire.CreateRequest) (file wire.Attachment, err error) {
	req.RequestID = cmp.Or(req.RequestID, rand.Text())
	err = c.call(ctx, http.MethodPost, "/v1/attachments", req, &file)
	return file, asRejection(err)
}

// Parts returns the missing parts of a file that was created as resumable. Once none is
// missing, the call completes the upload.
func (c *Client) Parts(ctx context.Context, id string) ([]wire.Part, error) {
	var list wire.PartList
	err := c.call(ctx, http.MethodPost, attachmentPath(id)+"/parts", nil, &list)
	return list.Parts, err
}

// Get returns a file's record as it is now. Given a model, and then any
// fallbacks, the record says how the file would reach them. Every call that takes
// an id takes a reference too.
func (c *Client) Get(ctx context.Context, id string, models ...string) (file wire.Attachment, err error) {
	err = c.call(ctx, http.MethodGet, recordPath(id, models, ""), nil, &file)
	return file, err
}

// Wait is Get for a file that may be pending: it returns once the file is ready,
// or with a [*RejectedError] beside the record.
func (c *Client) Wait(ctx context.Context, id string, models ...string) (wire.Attachment, error) {
	// Each wait is short, because it holds a Lambda function that other work may need.
	path := recordPath(id, models, "2")
	for began := time.Now(); ; {
		var file wire.Attachment
		asked := time.Now()
		if err := c.call(ctx, http.MethodGet, path, nil, &file); err != nil {
			return file, err
		}
		if file.Error != nil {
			return file, (*RejectedError)(file.Error)
		}
		if file.Status != wire.Pending {
			return file, nil
		}
		// The time for which the service held the call counts towards the interval.
		interval := jitter(min(time.Second/2+time.Since(began)/8, 3*time.Second))
		if err := sleep(ctx, interval-time.Since(asked)); err != nil {
			return file, err
		}
	}
}

// Delete removes a file for good. References to it become notes.
func (c *Client) Delete(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodDelete, attachmentPath(id), nil, nil)
}

// Attach attaches files to a conversation, and returns their records. Call it when a message
// is sent, and for the files of a forked conversation.
func (c *Client) Attach(ctx context.Context, conversation string, req wire.AttachRequest) ([]wire.Attachment, error) {
	var list wire.AttachmentList
	err := c.call(ctx, http.MethodPost, conversationPath(conversation)+"/attachments", req, &list)
	return list.Attachments, err
}

// List returns all of a conversation's files, with fresh URLs.
func (c *Client) List(ctx context.Context, conversation string) ([]wire.Attachment, error) {
	return allPages(func(next string) (wire.AttachmentList, error) { return c.ListPage(ctx, conversation, next) })
}

func allPages(get func(next string) (wire.AttachmentList, error)) ([]wire.Attachment, error) {
	var files []wire.Attachment
	for next := ""; ; {
		page, err := get(next)
		if err != nil {
			return nil, err
		}
		files = append(files, page.Attachments...)
		if next = page.Next; next == "" {
			return files, nil
		}
	}
}

// ListPage returns one page of a conversation's files. next is empty, or the
// Next of the page before.
func (c *Client) ListPage(ctx context.Context, conversation, next string) (page wire.AttachmentList, err error) {
	path := conversationPath(conversation) + "/attachments" + query(map[string]string{"next": next})
	err = c.call(ctx, http.MethodGet, path, nil, &page)
	return page, err
}

// FileQuery narrows a listing of the user's files.
type FileQuery struct{ Unsent, Library bool }

// Files returns all of the user's files, newest first, with fresh URLs.
func (c *Client) Files(ctx context.Context, q FileQuery) ([]wire.Attachment, error) {
	return allPages(func(next string) (wire.AttachmentList, error) { return c.FilesPage(ctx, q, next) })
}

// FilesPage returns one page of the user's files. next is as for [Client.ListPage].
func (c *Client) FilesPage(ctx context.Context, q FileQuery, next string) (page wire.AttachmentList, err error) {
	path := "/v1/attachments" + query(map[string]string{
		"unsent": strconv.FormatBool(q.Unsent), "library": strconv.FormatBool(q.Library), "next": next,
	})
	err = c.call(ctx, http.MethodGet, path, nil, &page)
	return page, err
}

// Usage says how much the user has stored.
func (c *Client) Usage(ctx context.Context) (usage wire.UserUsage, err error) {
	err = c.call(ctx, http.MethodGet, "/v1/user", nil, &usage)
	return usage, err
}

// DeleteConversation deletes a conversation's files, of every owner, except those that are in
// another conversation or in a library.
func (c *Client) DeleteConversation(ctx context.Context, conversation string) error {
	return c.call(ctx, http.MethodDelete, conversationPath(conversation), nil, nil)
}

// DeleteUser erases all that the user has, in the service and in the client's cache.
func (c *Client) DeleteUser(ctx context.Context) error {
	defer c.cache.forget(c.user)
	return c.call(ctx, http.MethodDelete, "/v1/user", nil, nil)
}

// ModelQuery names a model as host/model. The other fields are optional, and
// mean what they do in a [wire.ExpandRequest].
type ModelQuery struct {
	Name      string
	Fallbacks []string
	Format    wire.Format
	// Vision states that a self-hosted model sees images.
	Vision bool
}

// Model says what a model can be given, and defines its read_attachment tool.
func (c *Client) Model(ctx context.Context, q ModelQuery) (model wire.Model, err error) {
	values := map[string]string{"name": q.Name, "fallbacks": strings.Join(q.Fallbacks, ","), "format": string(q.Format)}
	if q.Vision {
		values["vision"] = "true"
	}
	err = c.call(ctx, http.MethodGet, "/v1/model"+query(values), nil, &model)
	return model, err
}

func attachmentPath(id string) string {
	return "/v1/attachments/" + escapeSegment(wire.ParseRef(id))
}

func recordPath(id string, models []string, wait string) string {
	values := map[string]string{"wait": wait}
	if len(models) > 0 {
		values["model"], values["fallbacks"] = models[0], strings.Join(models[1:], ",")
	}
	return attachmentPath(id) + query(values)
}

func conversationPath(conversation string) string {
	return "/v1/conversations/" + escapeSegment(conversation)
}
