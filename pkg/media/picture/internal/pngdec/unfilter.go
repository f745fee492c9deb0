package pngdec

import (
	"errors"

	"github.com/attache/attache/pkg/media/picture/internal/inflate"
	"github.com/attache/attache/pkg/media/picture/internal/pixel"
)

// The filters of PNG, which predict a byte from its neighbours.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// filteredRows is the rows of an image as they are stored.
type filteredRows struct {
	z                    *inflate.Reader
	rowBytes, pixelBytes int
}

// next returns a row's filter, and its residuals: the differences between its
// bytes and the filter's predictions.
func (f filteredRows) next() (filter byte, residuals []byte, err error) {
	line, err := f.z.Next(1 + f.rowBytes)
	if err != nil {
		return 0, nil, err
	}
	if line[0] > filterPaeth {
		return 0, nil, errors.New("a row has an unknown filter")
	}
	return line[0], line[1:], nil
}

// unfilterEach reconstructs one row at a time.
func (f filteredRows) unfilterEach(height int, writeRow func([]byte)) error {
	n := f.pixelBytes
	// Both begin a pixel early, with zeros.
	row, above := make([]byte, n+f.rowBytes, n+f.rowBytes+inflate.Slack), make([]byte, n+f.rowBytes, n+f.rowBytes+inflate.Slack)
	for range height {
		filter, residuals, err := f.next()
		switch {
		case err != nil:
			return err
		case filter == filterNone:
			copy(row[n:], residuals)
		case filter == filterUp:
			pixel.Add(row[n:], residuals, above[n:])
		default:
			_ = residuals[:f.rowBytes+inflate.Slack]
			unfilterRow(row, above, residuals, n, filter)
		}
		writeRow(row[n:])
		row, above = above, row
	}
	return nil
}

var unfilterRow = unfilterRowGo

// unfilterRowGo undoes a filter that looks to the left. The slices row and
// above begin a pixel before residuals.
func unfilterRowGo(row, above, residuals []byte, pixelBytes int, filter byte) {
	left, corner, up, out := row, above, above[pixelBytes:], row[pixelBytes:]
	switch filter {
	case filterSub:
		for x, r := range residuals {
			out[x] = r + left[x]
		}
	case filterAverage:
		for x, r := range residuals {
			out[x] = r + byte((int(left[x])+int(up[x]))/2)
		}
	case filterPaeth:
		for x, r := range residuals {
			out[x] = r + paeth(left[x], up[x], corner[x])
		}
	}
}

// paeth returns the neighbour that is nearest to left + up - corner.
func paeth(left, up, corner byte) byte {
	distance := func(v int) int { return max(v, -v) }
	leftError, upError := distance(int(up)-int(corner)), distance(int(left)-int(corner))
	cornerError := distance(int(left) + int(up) - 2*int(corner))
	switch {
	case leftError <= min(upError, cornerError):
		return left
	case upError <= cornerError:
		return up
	}
	return corner
}
