package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/attache/attache/internal/attachments"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/wire"
)

// longestWait stays below API Gateway's 30 s.
const longestWait = 25

// UploadRoutes is every call but expand.
func UploadRoutes(a *API) {
	h := uploadHandlers{a, &attachments.Service{Deps: a.deps}}
	handleJSON(a, route{id: "create-token", pattern: "POST /v1/tokens", access: backends,
		summary: "Mint a token for a browser"}, h.createToken)
	handleJSON(a, route{id: "create-attachment", pattern: "POST /v1/attachments", access: backendsAndBrowsers,
		summary: "Announce a file, and get the request that uploads it", status: http.StatusCreated}, h.create)
	handleJSON(a, route{id: "list-own-attachments", pattern: "GET /v1/attachments", access: backendsAndBrowsers,
		summary: "List the user's files, newest first"}, h.listOwn)
	handleJSON(a, route{id: "get-parts", pattern: "POST /v1/attachments/{id}/parts", access: backendsAndBrowsers,
		summary: "Get the missing parts of a resumable file, or complete its upload if there are none"}, h.parts)
	handleJSON(a, route{id: "get-attachment", pattern: "GET /v1/attachments/{id}", access: backendsAndBrowsers,
		summary: "Get a file's record"}, h.get)
	handle(a, route{id: "delete-attachment", pattern: "DELETE /v1/attachments/{id}", access: backendsAndBrowsers,
		summary: "Delete a file; a browser, only an unsent one or, with library, one in the library"}, h.delete)
	handleJSON(a, route{id: "attach", pattern: "POST /v1/conversations/{conversation}/attachments", access: backends,
		summary: "Hold files for a conversation"}, h.attach)
	handleJSON(a, route{id: "list-attachments", pattern: "GET /v1/conversations/{conversation}/attachments", access: backendsAndBrowsers,
		summary: "List a conversation's files"}, h.list)
	handle(a, route{id: "delete-conversation", pattern: "DELETE /v1/conversations/{conversation}", access: backends,
		summary: "Delete a conversation, and the files that nothing else holds"}, h.deleteConversation)
	handleJSON(a, route{id: "get-usage", pattern: "GET /v1/user", access: backendsAndBrowsers,
		summary: "Say how much the user has stored"}, h.usage)
	handle(a, route{id: "erase-user", pattern: "DELETE /v1/user", access: backends,
		summary: "Erase all that the user has"}, h.eraseUser)
	handleJSON(a, route{id: "get-model", pattern: "GET /v1/model", access: anyCaller,
		summary: "Say what a model can be given"}, h.model)
	handleJSON(a, route{id: "list-models", pattern: "GET /v1/models", access: anyCaller,
		summary: "List an example name for each model profile"}, h.models)
}

type uploadHandlers struct {
	*API
	service *attachments.Service
}

func (h uploadHandlers) createToken(ctx context.Context, caller attachments.Caller, in *body[*wire.TokenRequest]) (wire.Token, error) {
	keys, err := h.keys(ctx, false)
	if err != nil {
		return wire.Token{}, err
	}
	req := cmp.Or(in.Body, &wire.TokenRequest{})
	if err := checkConversation(req.Conversation); err != nil {
		return wire.Token{}, err
	}
	c := claimsFor(caller.User, *req, time.Now())
	return wire.Token{Token: c.seal(keys[0]), ExpiresAt: c.expires}, nil
}

func (h uploadHandlers) create(ctx context.Context, caller attachments.Caller, in *body[wire.CreateRequest]) (wire.Attachment, error) {
	if err := checkConversation(in.Body.Conversation); err != nil {
		return wire.Attachment{}, err
	}
	return h.service.Create(ctx, caller, in.Body)
}

type getInput struct {
	ID        string   `path:"id"`
	Wait      float64  `query:"wait" minimum:"0" doc:"Seconds to hold the call while the file is pending. More than 25 counts as 25."`
	Model     string   `query:"model" maxLength:"2048" doc:"Adds how the file would reach this model."`
	Fallbacks []string `query:"fallbacks,explode" maxItems:"8"`
	ReadTool  bool     `query:"read_tool" doc:"The model has the read_attachment tool, so a long file goes as its start."`
}

func (h uploadHandlers) get(ctx context.Context, caller attachments.Caller, in *getInput) (wire.Attachment, error) {
	var target *profile.Target
	if in.Model != "" {
		found, err := h.deps.Catalogue.Target(in.Model, splitCommas(in.Fallbacks), "")
		if err != nil {
			return wire.Attachment{}, err
		}
		target = &found
	}
	return h.service.Get(ctx, caller, in.ID, time.Duration(min(in.Wait, longestWait)*float64(time.Second)), target, in.ReadTool)
}

type fileInput struct {
	ID string `path:"id"`
}

func (h uploadHandlers) parts(ctx context.Context, caller attachments.Caller, in *fileInput) (wire.PartList, error) {
	missing, err := h.service.Parts(ctx, caller, in.ID)
	return wire.PartList{Parts: append([]wire.Part{}, missing...)}, err
}

func (h uploadHandlers) delete(ctx context.Context, caller attachments.Caller, in *fileInput) (*struct{}, error) {
	return nil, h.service.Delete(ctx, caller, in.ID)
}

type attachInput struct {
	InConversation
	Body wire.AttachRequest
}

func (h uploadHandlers) attach(ctx context.Context, caller attachments.Caller, in *attachInput) (wire.AttachmentList, error) {
	return h.service.Attach(ctx, caller.User, in.Conversation, in.Body)
}

type listInput struct {
	InConversation
	Paged
}

func (h uploadHandlers) list(ctx context.Context, caller attachments.Caller, in *listInput) (wire.AttachmentList, error) {
	return h.service.List(ctx, caller, in.Conversation, in.Next, in.Limit)
}

type listOwnInput struct {
	Paged
	Unsent  bool `query:"unsent" doc:"Only those that wait to be sent."`
	Library bool `query:"library" doc:"Only those that the library holds."`
}

func (h uploadHandlers) listOwn(ctx context.Context, caller attachments.Caller, in *listOwnInput) (wire.AttachmentList, error) {
	return h.service.ListOwn(ctx, caller, ledger.Selection{Unsent: in.Unsent, Library: in.Library}, in.Next, in.Limit)
}

func (h uploadHandlers) usage(ctx context.Context, caller attachments.Caller, _ *struct{}) (wire.UserUsage, error) {
	return h.service.Usage(ctx, caller.User)
}

func (h uploadHandlers) deleteConversation(ctx context.Context, caller attachments.Caller, in *InConversation) (*struct{}, error) {
	return nil, h.service.DeleteConversation(ctx, caller.User, in.Conversation)
}

func (h uploadHandlers) eraseUser(ctx context.Context, caller attachments.Caller, _ *struct{}) (*struct{}, error) {
	return nil, h.service.EraseUser(ctx, caller.User)
}

type modelInput struct {
	Name      string      `query:"name" required:"true" maxLength:"2048" doc:"host/model"`
	Fallbacks []string    `query:"fallbacks,explode" maxItems:"8"`
	Format    wire.Format `query:"format"`
	Vision    bool        `query:"vision" doc:"States that a self-hosted model sees images."`
}

func (h uploadHandlers) model(_ context.Context, caller attachments.Caller, in *modelInput) (wire.Model, error) {
	target, err := h.deps.Catalogue.Target(in.Name, splitCommas(in.Fallbacks), in.Format)
	if err == nil && in.Vision {
		err = target.StateVision()
	}
	if err != nil {
		return wire.Model{}, err
	}
	limits := caller.Limits(h.deps.Settings.Media)
	if !h.deps.Settings.Enabled {
		limits.MaxBytes = nil
	}
	return policy.Describe(target, limits, h.deps.Env()), nil
}

func (h uploadHandlers) models(context.Context, attachments.Caller, *struct{}) (wire.ModelList, error) {
	var list wire.ModelList
	for _, target := range h.deps.Catalogue.Targets() {
		host, model, _ := strings.Cut(target.Name, "/")
		list.Models = append(list.Models, wire.ModelName{Name: target.Name, Label: model + " on " + host})
	}
	return list, nil
}
