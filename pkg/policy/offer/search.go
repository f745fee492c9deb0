package offer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// A search shows up to mostHits passages, since a second search costs a whole
	// request more. It stops after leastHits if the request has little room, or if the
	// next hit scores under weakShare of the best.
	leastHits, mostHits = 5, 10
	weakShare           = 0.4
	// hitTokens is what a search's answer may take for each hit, with its remarks.
	hitTokens = 400
	// searchedFiles bounds a search of all files, since each is a task.
	searchedFiles = 100
)

// SearchAll refers to a search of a conversation's files, given oldest first.
// Each is searched by itself, and only the plan brings their hits together, so
// nothing of one file is stored with another.
func (r *Request) SearchAll(files []File, args map[string]any) *Reference {
	ref := &Reference{Request: r, Reading: true, among: files}
	for name, value := range args {
		if name != "id" && name != "search" && !unset(value) {
			ref.mistake = wording.OnlySearch
		}
	}
	if ref.Read.search = query(args["search"]); ref.Read.search == "" {
		ref.mistake = wording.OnlySearch
	} else if len(files) == 0 {
		ref.mistake = wording.NoFiles
	}
	return ref
}

// search is what has been searched for one read, and what has not.
type search struct {
	*Reference
	// texts and rankings go together.
	texts    []searched
	rankings []*media.Ranking
	gaps     wording.Gaps
}

// searched is a text or a collection: that of a file, or of something inside it.
type searched struct{ file, in *Reference }

// found is a hit, with what it was found in.
type found struct {
	searched
	*media.Hit
}

func offerSearch(l *list) {
	s := &search{Reference: l.Reference}
	if l.among == nil {
		s.addFile(l.Reference)
	} else {
		s.addAll()
	}
	if len(s.rankings) == 0 {
		l.ruleOut(s.gaps.Why())
		return
	}
	hits := s.best()
	for _, n := range slices.Compact([]int{len(hits), min(len(hits), leastHits), min(len(hits), 3), min(len(hits), 1)}) {
		f := s.form(hits[:n], len(hits), make([]int, n))
		if n == len(hits) {
			f = s.fullest(hits)
		}
		f.Whole, f.AllWords = n == len(hits), n == len(hits)
		l.offer(f)
	}
}

// addAll searches the latest files, and the same content once.
func (s *search) addAll() {
	seen := map[Content]bool{}
	for _, file := range slices.Backward(s.among) {
		ref := s.Attach(file)
		ref.Reading, ref.allowance.deferred = true, false
		switch content := ref.Content(); {
		case ref.Absence.Code != "":
			s.gaps.Add(wording.Named(file.Name, ref.Title), ref.Absence)
		case seen[content]:
		case len(seen) == searchedFiles:
			s.gaps.Add(ref.Title, wording.FewSearched(searchedFiles))
		default:
			seen[content] = true
			s.addFile(ref)
			s.Needs = append(s.Needs, ref.Needs...)
		}
	}
}

func (s *search) addFile(file *Reference) {
	s.addText(searched{file, file})
	if s.Read.selects() {
		return
	}
	var collection media.Collection
	if file.Facts.Members > 0 {
		collection = file.collect(&s.gaps)
	}
	if collection.Size > 0 {
		s.rank(searched{file, file}, file.collectionTask(collection, media.Rendition{Form: media.FormSearch, Search: s.Read.search}))
	}
	for _, path := range s.addPictures(file, file, file.paths(collection.Wordless)) {
		s.gaps.Add(wording.BeyondText(wording.Title(path, "")), wording.NotAtHand)
	}
}

// addText searches a text, with what engines make of its pictures or its sound.
func (s *search) addText(t searched) {
	ref, own := t.in, t.in.Facts.Text
	whyNone := ref.putAllInWords(s.Read.pages)
	switch unread := pagesWithoutText(&ref.Facts, cmp.Or(s.Read.pages, media.Range{First: 1, Last: ref.Facts.Pages})); {
	case ref.pending:
		return
	case ref.Facts.Text == nil && ref.figure > 0 && ref != t.file:
		if whyNone.Code != wire.ReasonUnreadable { // it has no words to miss
			s.gaps.Add(wording.PicturesOf(t.file.Title), whyNone)
		}
		return
	case ref.Facts.Text == nil:
		s.gaps.Add(ref.Title, whyNone)
		return
	case len(unread) > 0 && !s.env.Does(media.FormOCR):
		s.gaps.Add(wording.PagesOf(unread, ref.Title), wording.Both(wording.NoTextThere, wording.NoOCR))
	}
	if !ref.tried {
		ref.tellOfUnlistedScans(s.Read.pages)
	}
	s.gaps.AddLosses(ref.Title, ref.origin, ref.Facts.Warnings)
	// The collection has a member's own text.
	if ref == t.file || ref.Facts.Text != own {
		read := s.Read
		s.rank(t, ref.Task(media.Rendition{Form: media.FormSearch, Search: read.search, Pages: read.pages, Sheet: read.sheet, Lines: read.lines}))
	}
}

// putAllInWords gives a file the text that a read "as text" would get, or says
// why it has none.
func (ref *Reference) putAllInWords(pages media.Range) (whyNone wording.Reason) {
	ref.inWordsFor(map[string]any{"as": asText, "pages": pages.String(), "time": ref.Read.time.String()})
	whyNone, ref.mistake = ref.mistake, wording.Reason{}
	if (ref.isImage() || ref.isPDF()) && !ref.env.Does(media.FormOCR) {
		return wording.Both(wording.NoText, wording.NoOCR)
	}
	return cmp.Or(whyNone, wording.NoText)
}

// addPictures searches the text that engines make of figures, and of members without
// text, at any depth. It covers only those that were prepared at upload, and returns the
// paths of the other members without text.
func (s *search) addPictures(file, container *Reference, wordless []string) []string {
	ready := 0
	for _, in := range container.Contents {
		ref := container.enter(in)
		ref.Title = wording.Title(wording.NameInside(file.Name, strings.TrimPrefix(strings.TrimPrefix(ref.member, file.member), "/"), in.Figure), "")
		ready += min(in.Figure, 1)
		if i := slices.Index(wordless, ref.member); in.Refusal == nil && (in.Figure > 0 || i >= 0) {
			if in.Figure == 0 {
				wordless = slices.Delete(wordless, i, i+1)
			}
			s.addText(searched{file, ref})
			file.Needs = append(file.Needs, ref.Needs...)
		}
		wordless = s.addPictures(file, ref, wordless)
	}
	if ready < container.Facts.Figures {
		s.gaps.Add(wording.PicturesOf(container.Title), wording.NotAtHand)
	}
	return wordless
}

func (s *search) rank(t searched, task Task) {
	if made, why := t.in.need(task); made.Ranking != nil {
		s.texts, s.rankings = append(s.texts, t), append(s.rankings, made.Ranking)
	} else {
		s.gaps.Add(t.in.Title, why)
	}
}
