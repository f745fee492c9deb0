package ledger

// Selection chooses among a user's files. Each field that is set narrows it.
type Selection struct {
	Within          ConversationID
	Unsent, Library bool
}

// Index returns the prefix of the shortest list of keys that covers a selection, or "" if
// there is nothing to list. Each key ends with a file's id.
func (tx *Tx) Index(s Selection) string {
	switch {
	case s.Within != "":
		return tx.LiveLinks(s.Within)
	case tx.epoch() == "":
		return ""
	case s.Library:
		return tx.libraryPrefix()
	}
	return fileKey("")
}

// Selected is what Select found among some ids.
type Selected struct {
	Files []*File
	// Unsent counts the unsent files among the ids, and AllUnsent all of the user's unsent
	// files. Unsent files are recent, so a search from the newest file can stop early, once it
	// has seen AllUnsent of them.
	Unsent, AllUnsent int
}

// Select returns, in order, those of the files that are selected and can be read.
func (tx *Tx) Select(s Selection, ids []string) (selected Selected) {
	u := load[user](tx, userKey)
	if u == nil {
		// On the first round this returns before any file is read. Reading the count first
		// means that a file which is sent meanwhile cannot end the search too early.
		return selected
	}
	selected.AllUnsent = u.UnsentFiles
	for _, id := range ids {
		if f := current[File](tx, fileKey(id)); f != nil && !f.Deleted && f.Unsent() {
			selected.Unsent++
		}
		if f := tx.File(id, s.Within); f != nil && (f.Unsent() || !s.Unsent) && (f.Library || !s.Library) {
			selected.Files = append(selected.Files, f)
		}
	}
	return selected
}
