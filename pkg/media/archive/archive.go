// Package archive reads ZIP, TAR and 7z archives, and compressed files. Its text
// is a listing, and its members are unpacked only when they are read.
package archive

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/member"
	"github.com/attache/attache/pkg/media/internal/unpack"
)

// A member is held whole in memory.
const maxMemberBytes = 128 << 20

// Prepare lists an archive of the given type. An error is a [*media.Refusal].
// The members' Read functions must not be called at the same time.
func Prepare(data []byte, mime string) (media.Prepared, error) {
	x := &index{allowance: unpack.Allowance(len(data))}
	var err error
	switch mime {
	case "application/zip":
		err = x.readZip(data)
	case "application/x-7z-compressed":
		err = x.readSevenZip(data)
	default:
		err = x.readStream(data, mime)
	}
	if err != nil {
		return media.Prepared{}, refusal(err)
	}
	x.nameEntries()
	rankEntries(x.entries)

	prepared := media.Prepared{Facts: media.Facts{Warnings: x.warnings}, Text: x.listing()}
	u := &unpacker{room: maxKeptBytes, entries: slices.SortedFunc(slices.Values(x.entries), byUse)}
	for i, e := range u.entries {
		prepared.Members = append(prepared.Members, media.Member{
			Path:       e.path,
			Size:       e.size,
			ListedOnly: e.rank == listedOnly,
			Read:       func() ([]byte, error) { return u.read(i) },
		})
	}
	return prepared, nil
}

// index is what an archive says of its files.
type index struct {
	entries   []*entry
	allowance uint64
	warnings  []media.Warning
}

// entry is a file or a link. Folders have no entries, and appear only in paths.
type entry struct {
	// name is as the archive has it, in any encoding.
	name, path string
	size       int64
	// position counts the entries before this one in the archive.
	position int
	// block is the same for entries that are compressed together, and 0 for any other.
	// The entries of a block are quick to open only in the order of their positions.
	block int
	open  func() (io.ReadCloser, error)
	// link is where a link leads. It is never followed.
	link   string
	locked bool
	// slow says that much has to be unpacked to reach the entry.
	slow bool
	rank rank
	// toolFolder is set if the entry is in a tool's folder, such as "app/.git/".
	toolFolder string
}

// add refuses an archive as soon as what it declares is past a limit. No entry
// is unpacked beyond its declared size.
func (x *index) add(e entry, size uint64) error {
	switch {
	case len(x.entries) == member.Max:
		return member.TooMany()
	case size > x.allowance:
		return unpack.TooLarge()
	}
	x.allowance -= size
	e.size, e.position = int64(size), len(x.entries)
	x.entries = append(x.entries, &e)
	return nil
}

func (x *index) warn(code, message string) {
	x.warnings = append(x.warnings, media.Warning{Code: code, Message: message})
}

// content unpacks the entry, and fails with a [*media.Refusal].
func (e *entry) content() ([]byte, error) {
	switch {
	case e.locked:
		return nil, locked()
	case e.link != "":
		return nil, media.Refuse(media.UnsupportedMedia, "it is a link to %.200q, and links are not followed", e.link)
	case e.size > maxMemberBytes:
		return nil, media.Refuse(media.TooLarge, "it unpacks to more than %d MiB", maxMemberBytes>>20)
	}
	r, err := e.open()
	if err != nil {
		return nil, refusal(err)
	}
	defer r.Close()
	data := make([]byte, e.size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, refusal(err)
	}
	// A checksum is tested at the end.
	if _, err := io.CopyN(io.Discard, r, 1); !errors.Is(err, io.EOF) {
		return nil, refusal(err)
	}
	return data, nil
}

func locked() *media.Refusal {
	return media.Refuse(media.PasswordProtected, "the file is protected by a password; pack it again without one")
}

// refusal takes any other error for damage, since the archive is in memory.
func refusal(err error) *media.Refusal {
	known, _ := errors.AsType[*media.Refusal](err)
	return cmp.Or(known, media.Refuse(media.Corrupt, "the file is damaged or cut short"))
}
