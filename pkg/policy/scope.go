package policy

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// scope is what all the references of one request share.
type scope struct {
	Target
	capacity
	env Env

	highDetail, textOnly, readTool, onDemand bool
}

func newScope(t Target, req wire.ExpandRequest, env Env) *scope {
	t.quotas.override(req.Limits)
	q := t.quotas
	s := &scope{
		Target: t, env: env,
		highDetail: req.Detail == wire.DetailHigh,
		textOnly:   req.Degrade == wire.DegradeText,
		readTool:   req.ReadTool || req.Mode == wire.ModeOnDemand,
		onDemand:   req.Mode == wire.ModeOnDemand,
	}
	s.manyImages = q.ManyImages
	s.most = load{
		documents: q.Documents, images: q.Images, imagesAndDocuments: q.ImagesAndDocuments,
		pages: q.Pages, imagesAndPages: q.ImagesAndPages, largeImages: unlimited,
		audioFiles: q.AudioFiles, audioSeconds: q.AudioSeconds, videoFiles: q.VideoFiles, videoSeconds: q.VideoSeconds,
		documentBytes: q.AllDocumentBytes, textBytes: q.TextBytes,
		requestBytes: q.RequestBytes * 9 / 10, tokens: q.ContextTokens / 2,
	}
	// However large a budget is, the chat itself keeps some room.
	if b := req.Budget; b != nil {
		set(&s.most[tokens], b.Tokens)
		set(&s.most[requestBytes], b.Bytes)
		s.most[tokens] = min(s.most[tokens], q.ContextTokens-q.ContextTokens/10)
		s.most[requestBytes] = min(s.most[requestBytes], q.RequestBytes-q.RequestBytes/50)
	}
	return s
}

// whyNoImages says why no image can be sent, or returns "".
func (s *scope) whyNoImages() string {
	switch {
	case s.textOnly:
		return whyTextOnly
	case !s.abilities.Vision:
		return s.whyNotTaken("images")
	case !s.Sees():
		return "this request allows no images"
	}
	return ""
}

// whyNoPDFs says why no PDF can be sent as one, or returns "".
func (s *scope) whyNoPDFs() string {
	switch {
	case s.textOnly:
		return whyTextOnly
	case !s.abilities.PDF:
		return s.whyNotTaken("PDFs")
	case s.abilities.citesUnevenly:
		return "this model and its fallbacks take PDFs in different ways"
	case !s.takesPDF():
		return "this request allows no PDFs"
	}
	return ""
}

// whyNotTaken takes care not to claim what is not known of a model.
func (s *scope) whyNotTaken(what string) string {
	switch {
	case len(s.rates) > 1:
		return "this model or one of its fallbacks is not known to take " + what
	case len(s.Unknown) > 0:
		return "this model is not known to take " + what
	}
	return "this model does not take " + what
}

// largest is the size above which a file of a kind could only be a note.
func (s *scope) largest(kind media.Kind) int64 {
	const labelRoom = 4 << 10
	if kind != media.KindAudio && kind != media.KindVideo || s.uploads() {
		return unlimited
	}
	return (s.most[requestBytes] - labelRoom) / 4 * 3
}

func (s *scope) uploads() bool { return s.abilities.FilesAPI && s.env.GeminiFiles }
