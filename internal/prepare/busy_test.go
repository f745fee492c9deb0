package prepare

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/contents"
	"github.com/attache/attache/samples"
)

// A deadline that has passed before any work is done is what a stalled machine gives.
func TestADeadlineThatComesBeforeTheWorkIsNotHeldAgainstTheFile(t *testing.T) {
	for name, data := range map[string][]byte{"a PDF": samples.Report, "an archive": []byte(zipOf("a.txt", "words"))} {
		job, _ := json.Marshal(request{
			Limits: media.DefaultLimits(), Allowance: contents.NewAllowance(int64(len(data))), Room: newBudget().Room, ReadingTime: -time.Second,
		})
		if _, err := (&decoding{file: file{SectionReader: inMemory(data)}}).handle(job); !errors.Is(err, errStarved) || verdict(err) != nil {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestACollectionIsBoundedByCPUTime(t *testing.T) {
	s, archive := newSandbox(t, media.DefaultLimits()), []byte(zipOf(numbered(3, "words")...))
	for used, unread := range map[time.Duration]int{0: 0, collectingTime: 3} {
		run := s.newRun(int64(len(archive)))
		run.cpuTime = used
		if got, err := run.collect(t.Context(), request{}, inMemory(archive)); err != nil || got.Unread != unread || run.cpuTime <= used {
			t.Errorf("after %v: %+v, %v, and %v used", used, got, err, run.cpuTime)
		}
	}
}
