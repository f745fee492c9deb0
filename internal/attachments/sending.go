package attachments

import (
	"context"
	"errors"
	"net/http"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/wire"
)

// askForBytes adds the upload request to a pending file's record. It adds none if the call is
// a repeat, and the bytes have already arrived.
func (s *Service) askForBytes(ctx context.Context, record *wire.Attachment, f *ledger.File, user ledger.UserID, signer store.Signer, repeat bool) error {
	if record.PartSize = f.Pending.PartSize; record.PartSize > 0 {
		return nil
	}
	key := store.Place{User: user, Bundle: f.ID}.Original()
	if repeat {
		if _, err := s.Objects.Stat(ctx, key); !errors.Is(err, store.ErrNoObject) {
			return err
		}
	}
	url, headers := signer.Upload(key, f.Size, f.Issued())
	record.Upload = &wire.Upload{Method: http.MethodPut, URL: url, Headers: headers}
	return nil
}

// Parts returns the parts of a resumable file that are still missing. If none is missing, it
// joins the parts, which triggers process just as a plain upload does.
func (s *Service) Parts(ctx context.Context, caller Caller, ref string) ([]wire.Part, error) {
	f, err := store.Update(ctx, s.Records, caller.User, func(tx *ledger.Tx) (*ledger.File, error) {
		return tx.Resume(wire.ParseRef(ref), caller.Conversation)
	})
	switch {
	case err != nil || f.Pending == nil:
		return nil, err
	case f.Pending.PartSize == 0:
		return nil, wire.Invalid("id", "the file was not created with resumable, so send its bytes with the request in its upload field")
	}
	key := store.Place{User: caller.User, Bundle: f.ID}.Original()
	upload, arrived, err := s.openUpload(ctx, caller.User, f, key)
	if err != nil || upload == "" {
		return nil, err
	}
	missing := missingParts(f.Size, f.Pending.PartSize, arrived)
	if len(missing) == 0 {
		return nil, s.join(ctx, key, upload, arrived)
	}
	signer, err := s.Objects.Signer(ctx)
	if err != nil {
		return nil, err
	}
	for i, part := range missing {
		missing[i].URL = signer.UploadPart(key, upload, part.Number, part.Size)
	}
	return missing, nil
}

// openUpload returns the id of a file's multipart upload and the parts that have arrived. The
// id is empty if no more bytes are needed. The upload is started here and not by Create, so
// that the record exists first. It is started again if the bucket has dropped it.
func (s *Service) openUpload(ctx context.Context, user ledger.UserID, f *ledger.File, key string) (string, []store.Part, error) {
	known := f.Pending.Upload
	if known != "" {
		if parts, err := s.Objects.ListParts(ctx, key, known); !errors.Is(err, store.ErrNoUpload) {
			return known, parts, err
		}
		if _, err := s.Objects.Stat(ctx, key); !errors.Is(err, store.ErrNoObject) {
			return "", nil, err
		}
	}
	// If this upload is never recorded, it gets no parts, and is purged with the bundle.
	begun, err := s.Objects.BeginParts(ctx, key)
	if err != nil {
		return "", nil, err
	}
	upload, err := store.Update(ctx, s.Records, user, func(tx *ledger.Tx) (string, error) { return tx.Begun(f.ID, known, begun), nil })
	return upload, nil, err
}

// join completes a multipart upload. It also succeeds if another caller has just done so.
func (s *Service) join(ctx context.Context, key, upload string, parts []store.Part) error {
	err := s.Objects.JoinParts(ctx, key, upload, parts)
	if errors.Is(err, store.ErrNoUpload) || errors.Is(err, store.ErrObjectExists) {
		_, err = s.Objects.Stat(ctx, key)
	}
	return err
}

// missingParts counts a part of the wrong size as missing, since some S3-compatible servers
// do not check a signed length.
func missingParts(size, partSize int64, arrived []store.Part) (missing []wire.Part) {
	sizes := map[int]int64{}
	for _, part := range arrived {
		sizes[part.Number] = part.Size
	}
	for number, offset := 1, int64(0); offset < size; number, offset = number+1, offset+partSize {
		if want := min(partSize, size-offset); sizes[number] != want {
			missing = append(missing, wire.Part{Number: number, Offset: offset, Size: want, Headers: map[string]string{}})
		}
	}
	return missing
}
