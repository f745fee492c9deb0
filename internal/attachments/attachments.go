// Package attachments implements every API call except expand: it creates, returns, attaches
// and deletes files.
package attachments

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/charset"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/wire"
)

// Service answers the calls. An error is a *wire.Problem, a *media.Refusal or one of package
// ledger's errors. Any other error is an outage.
type Service struct{ job.Deps }

// Create records a file, and says where to send its bytes unless the user
// already has them.
func (s *Service) Create(ctx context.Context, caller Caller, req wire.CreateRequest) (wire.Attachment, error) {
	n, err := s.admit(caller, req)
	if err != nil {
		return wire.Attachment{}, named(req.Name, err)
	}
	// Before the commit, so that a failure here leaves no record behind.
	signer, err := s.Objects.Signer(ctx)
	if err != nil {
		return wire.Attachment{}, err
	}
	began := time.Now()
	f, err := s.record(ctx, caller.User, n)
	if err != nil {
		return wire.Attachment{}, named(req.Name, err)
	}
	s.Count(ctx, observe.Uploads, 1)
	s.Audit(ctx, "upload", caller.User, []*ledger.File{f}, "size", f.Size)

	record := withURLs(f, caller.User, signer)
	if f.Status == wire.Pending {
		err = s.askForBytes(ctx, &record, f, caller.User, signer, f.Created.Before(began))
	} else if s.Runner != nil {
		for _, j := range s.ClaimAhead(ctx, caller.User, f, n.Models) {
			_ = s.Runner.Start(ctx, j) // if this fails, expand starts the task
		}
	}
	return record, err
}

// inspectionTime bounds the check of stored objects, and leaves the call most of its 30 s.
const inspectionTime = 10 * time.Second

// record commits a new file. If the user already has the same bytes, the upload is skipped
// only when all their objects are intact. Otherwise process uses the new upload to repair
// them.
func (s *Service) record(ctx context.Context, user ledger.UserID, n ledger.NewFile) (*ledger.File, error) {
	create := func(tx *ledger.Tx) (*ledger.File, error) { return tx.Create(n, s.Judge) }
	f, err := counted(ctx, s.Records, user, create)
	stored, known := errors.AsType[ledger.InspectFirst](err)
	if !known {
		return f, err
	}
	inspecting, cancel := context.WithTimeout(ctx, inspectionTime)
	defer cancel()
	n.Stored = ledger.Intact
	for _, content := range stored {
		if damage, err := store.Inspect(inspecting, s.Objects, user, content, n.Size); err != nil || damage.Any() {
			n.Stored = ledger.Damaged
		}
	}
	return store.Update(ctx, s.Records, user, create)
}

// admit makes all the checks that need no read of the table.
func (s *Service) admit(caller Caller, req wire.CreateRequest) (ledger.NewFile, error) {
	n := ledger.NewFile{
		Name: req.Name, Size: req.Size, SHA256: strings.ToLower(req.SHA256),
		Confined: caller.Conversation != "", RetainDays: req.RetainDays, RequestID: req.RequestID, Resumable: req.Resumable,
		Library: req.Library, Kinds: caller.Kinds, StoredBytes: caller.StoredBytes,
	}
	var err error
	n.Conversation, err = caller.conversation(req.Conversation)
	switch {
	case err != nil:
		return n, err
	case !s.Settings.Enabled:
		return n, wire.NewProblem(http.StatusForbidden, wire.CodeDisabled, "attachments are switched off")
	case caller.Browser && req.RetainDays != nil:
		return n, forbidden("only a backend may set retain_days")
	case req.Library && !caller.managesLibrary():
		return n, forbidden("this token was minted without library")
	case req.Model == "" && len(req.Fallbacks) > 0:
		return n, wire.Invalid("fallbacks", "this field needs model to be set too")
	}
	if req.Encoding != "" {
		encoding, known := charset.Lookup(req.Encoding)
		if !known {
			return n, wire.Invalid("encoding", "%q is not a supported encoding", req.Encoding)
		}
		n.Encoding = encoding.Name
	}
	var target *profile.Target
	if req.Model != "" {
		found, err := s.Catalogue.Target(req.Model, req.Fallbacks, "")
		if err != nil {
			return n, err
		}
		target, n.Models = &found, append([]string{req.Model}, req.Fallbacks...)
	}
	if refusal := refuseEarly(req.Name, req.Size, caller.Limits(s.Settings.Media), target, s.Env()); refusal != nil {
		return n, refusal
	}
	return n, nil
}

// refuseEarly refuses a file before its upload, if its name and size already show that it
// cannot be accepted. Any other file is judged by its bytes.
func refuseEarly(name string, size int64, limits media.Limits, target *profile.Target, env offer.Env) *media.Refusal {
	var bySettings, byModel *media.Refusal
	for _, t := range media.TypesByName(name) {
		specimen := env.Specimen(t)
		specimen.Original.Size = max(size, 1)
		if refusal := limits.Admit(t.Kind, size); refusal != nil {
			bySettings = cmp.Or(bySettings, refusal)
		} else if target == nil || policy.Refusal(*target, specimen, env) == nil {
			return nil
		} else {
			byModel = cmp.Or(byModel, policy.Refusal(*target, specimen, env))
		}
	}
	switch {
	case byModel != nil || bySettings != nil:
		return cmp.Or(byModel, bySettings)
	case size == 0:
		return limits.Admit("", size)
	case size > limits.Largest():
		return media.Refuse(media.TooLarge, "the file is %s, and no file may be above %s",
			media.FormatSize(size), media.FormatSize(limits.Largest()))
	}
	return nil
}

// named puts a file's name into a refusal.
func named(name string, err error) error {
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return &media.Refusal{Code: refusal.Code, Cause: refusal.Message(name)}
	}
	return err
}

// Get returns a record, after waiting up to wait while it is pending. With a
// target, it says how the file would reach that model, with the read tool or without.
func (s *Service) Get(ctx context.Context, caller Caller, ref string, wait time.Duration, target *profile.Target, readTool bool) (wire.Attachment, error) {
	var f *ledger.File
	var working []wire.Activity
	hasEngines := len(s.Env().Tasks) > 0
	waiter := s.Waiter(wait)
	err := s.Records.Await(ctx, caller.User, wait, func() (done bool, err error) {
		if f != nil && waiter.GivesWay(ctx, caller.User, f) {
			return true, nil
		}
		f, err = store.View(ctx, s.Records, caller.User, func(tx *ledger.Tx) (*ledger.File, error) {
			f := tx.File(wire.ParseRef(ref), caller.Conversation)
			if f != nil && hasEngines {
				working = tx.Working(f)
			}
			return f, nil
		})
		return f == nil || f.Status != wire.Pending, err
	})
	if err != nil {
		return wire.Attachment{}, err
	}
	if f == nil {
		return wire.Attachment{}, ledger.ErrNotFound
	}
	signer, err := s.Objects.Signer(ctx)
	if err != nil {
		return wire.Attachment{}, err
	}
	record := withURLs(f, caller.User, signer)
	if record.Working = working; target != nil && f.Status != wire.Pending {
		delivery, _, err := s.Foresee(ctx, caller.User, f, *target, readTool)
		if err != nil {
			return wire.Attachment{}, err
		}
		record.Delivery = &delivery
	}
	return record, nil
}

// Delete removes a file at once and for good.
func (s *Service) Delete(ctx context.Context, caller Caller, ref string) error {
	f, err := store.Update(ctx, s.Records, caller.User, func(tx *ledger.Tx) (*ledger.File, error) {
		return tx.Remove(wire.ParseRef(ref), caller.Conversation, caller.checkDeletion)
	})
	if err == nil {
		s.Audit(ctx, "delete", caller.User, []*ledger.File{f})
	}
	return err
}
