package config

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The programs that the engines setting can name.
const (
	Tesseract = "tesseract"
	FFmpeg    = "ffmpeg"
)

// Programs lists them all.
func Programs() []string { return []string{Tesseract, FFmpeg} }

// Has reports whether process can run a program.
func (s Settings) Has(program string) bool { return slices.Contains(s.Engines, program) }

func setEngines(s *Settings, value string) error {
	s.Engines = []string{}
	if strings.EqualFold(value, "none") {
		return nil
	}
	for name := range strings.SplitSeq(strings.ToLower(value), ",") {
		if name = strings.TrimSpace(name); !slices.Contains(Programs(), name) {
			return fmt.Errorf("%q is not none, nor one of %v", name, Programs())
		}
		s.Engines = append(s.Engines, name)
	}
	return nil
}

// findEngines checks that the stated programs are on PATH. If none were stated, it
// takes those that it finds there.
func (s *Settings) findEngines() error {
	missing := func(program string) bool {
		_, err := exec.LookPath(program)
		return err != nil
	}
	if s.Engines == nil {
		s.Engines = slices.DeleteFunc(Programs(), missing)
	} else if i := slices.IndexFunc(s.Engines, missing); i >= 0 {
		return invalid("engines", fmt.Errorf("%s is not on PATH", s.Engines[i]))
	}
	return nil
}

func setAmazonTranscribe(s *Settings, value string) (err error) {
	if s.AmazonTranscribe, err = strconv.ParseBool(value); err != nil {
		return fmt.Errorf("%q is not true or false", value)
	} else if s.AmazonTranscribe && s.TranscribeURL != "" {
		return errors.New("it cannot be used together with transcribe_url")
	}
	return nil
}

// setLanguages takes a list, or Tesseract's own eng+deu.
func setLanguages(s *Settings, value string) error {
	languages := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(",+ ", r) })
	if s.OCRLanguages = strings.Join(languages, "+"); !regexp.MustCompile(`^\w[\w/+]*$`).MatchString(s.OCRLanguages) {
		return fmt.Errorf("%q is not a list of Tesseract's languages, such as eng,deu", value)
	}
	return nil
}

func setDescribeURL(s *Settings, value string) error {
	if s.DescribeModel == "" {
		return errors.New("it needs describe_model")
	}
	return address(func(s *Settings, value string) { s.DescribeURL = value })(s, value)
}
