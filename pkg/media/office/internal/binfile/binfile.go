// Package binfile opens Office's binary files, and reads their bytes without
// trusting an offset or a length.
package binfile

import (
	"errors"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/compound"
	"github.com/attache/attache/pkg/media/office/internal/archive"
)

// Structures point at each other, so the same bytes can be asked for again and
// again. Real files stay far below this many readings of each.
const (
	maxReadings   = 64
	alwaysAllowed = 1 << 20
)

// Pictures have an allowance of their own, so that they never cost the text.
const (
	pictureRatio    = 20
	picturesAllowed = 64 << 20
)

// ErrTooOld says that a file has a layout from before Office 97 that is not read.
var ErrTooOld = errors.New("binfile: the format is too old")

// File is an open file. It keeps the first reason to stop reading.
type File struct {
	root                        *compound.Entry
	allowance, pictureAllowance int
	deadline                    time.Time
	steps                       int
	err                         error
}

// Open reads a file's directory. An error is a [*media.Refusal].
func Open(data []byte, deadline time.Time) (*File, error) {
	root, err := compound.Open(data)
	return &File{
		root:             root,
		deadline:         deadline,
		allowance:        alwaysAllowed + maxReadings*len(data),
		pictureAllowance: picturesAllowed + pictureRatio*len(data),
	}, err
}

// Has reports whether the file has a stream.
func (f *File) Has(name string) bool { return f.root.Child(name) != nil }

// Stream returns a stream, which is empty if the file lacks it.
func (f *File) Stream(name string) Bytes {
	data, err := f.root.Child(name).Bytes()
	f.Stop(err)
	return data
}

// Extra returns a stream that the text does not depend on. A damaged stream is
// returned as empty.
func (f *File) Extra(name string) Bytes {
	data, _ := f.root.Child(name).Bytes()
	return data
}

// Spend accounts for reading n bytes, and reports whether to go on.
func (f *File) Spend(n int) bool {
	const stepsPerLook = 1024 // at the clock
	if f.steps%stepsPerLook == 0 && time.Now().After(f.deadline) {
		f.Stop(archive.ErrDeadline)
	}
	f.steps++
	if f.allowance -= n; f.allowance < 0 {
		f.Damaged("its parts refer to each other over and over")
	}
	return f.err == nil
}

// AdmitPicture reports whether another picture of this size may be read.
func (f *File) AdmitPicture(size int) bool {
	if size > min(f.pictureAllowance, picturesAllowed) {
		return false
	}
	f.pictureAllowance -= size
	return true
}

// Damaged stops the reading, for a fault of the file.
func (f *File) Damaged(cause string) {
	if f.err == nil {
		f.err = media.Refuse(media.Corrupt, "the file is damaged: %s", cause)
	}
}

// Stop ends the reading, unless err is nil or it has ended already.
func (f *File) Stop(err error) {
	if f.err == nil {
		f.err = err
	}
}

// Err is why the reading stopped, if it did.
func (f *File) Err() error { return f.err }
