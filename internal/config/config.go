// Package config reads an operator's settings. The functions, the embedded
// server and the CDK app all go through it, so a setting has one name, one
// default and one check.
package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/profile"
)

// Settings are the operator's choices.
type Settings struct {
	Enabled bool
	Media   media.Limits
	ledger.Rules
	// Stated has the retention settings that were given. For the others, the values
	// stored with the files apply. Rules holds only the values with which a new table
	// starts.
	Stated         ledger.Retention
	AllowedOrigins []string
	// TextChars is the most that is sent of a text, or 0 for all that fits.
	TextChars int
	// Profiles is JSON that adds or overrides model profiles. Catalogue reads
	// and checks it.
	Profiles string
	// ConverterURL, if set, is a server that speaks Apache Tika's PUT /tika.
	ConverterURL string
	// Engines lists the programs that the process job can run. It is nil unless they
	// were stated or looked for on PATH. With nil, a stack gets no engines.
	Engines []string
	// OCRLanguages is as Tesseract takes it: "eng+deu".
	OCRLanguages string
	OCRPages     int
	// DescribeModel, if set, describes pictures: at DescribeURL, or else on Bedrock.
	DescribeModel, DescribeURL string
	// TranscribeURL, if set, is an OpenAI-compatible /v1/audio/transcriptions.
	TranscribeURL, TranscribeModel string
	AmazonTranscribe               bool
}

// Default is the settings of an operator who chose none.
func Default() Settings {
	return Settings{
		Enabled:            true,
		Media:              media.DefaultLimits(),
		RetainDays:         30,
		UnsentLife:         24 * time.Hour,
		UnsentFiles:        200,
		UnsentBytes:        8_000_000_000,
		PartSize:           8 << 20,
		MaxPerMessage:      20,
		MaxPerConversation: 1000,
		Daily:              ledger.Effort{Pages: 5000, Seconds: 24 * 3600},
		OCRLanguages:       "eng",
		OCRPages:           50,
		TranscribeModel:    "whisper-1",
		AllowedOrigins:     []string{"*"},
	}
}

const (
	mb  = 1_000_000
	mib = 1 << 20
)

type setting struct {
	name  string
	apply func(s *Settings, value string) error
}

// The upper bounds are what the process function's memory and DynamoDB's item
// size allow.
var settings = []setting{
	{"enabled", setEnabled},
	{"retain_days", number(0, 36500, func(s *Settings, n int) { s.RetainDays, s.Stated.RetainDays = n, &n })},
	{"unsent_hours", number(1, ledger.MostUnsentHours, func(s *Settings, n int) {
		s.UnsentLife, s.Stated.UnsentHours = time.Duration(n)*time.Hour, &n
	})},
	{"unsent_files", number(1, 1_000_000, func(s *Settings, n int) { s.UnsentFiles = n })},
	{"unsent_mb", number(1, 100_000_000, func(s *Settings, n int) { s.UnsentBytes = int64(n) * mb })},
	{"stored_mb", number(0, 100_000_000, func(s *Settings, n int) { s.StoredBytes = int64(n) * mb })},
	{"max_dimension", number(64, 8000, func(s *Settings, n int) { s.Media.MaxDimension = n })},
	{"max_megapixels", number(1, 260, func(s *Settings, n int) { s.Media.MaxPixels = int64(n) * 1_000_000 })},
	{"max_input_mb", largest(128, mb, media.KindImage)},
	{"max_pdf_mb", largest(128, mb, media.KindPDF)},
	{"max_office_mib", largest(128, mib, media.KindOffice)},
	{"max_text_mib", largest(128, mib, media.KindText)},
	{"max_av_mb", largest(2000, mb, media.KindAudio, media.KindVideo)},
	{"max_other_mib", largest(1900, mib, media.KindOther)},
	{"max_text_chars", number(10_000, offer.MostTextChars, func(s *Settings, n int) { s.TextChars = n })},
	{"max_per_message", number(1, 2000, func(s *Settings, n int) { s.MaxPerMessage = n })},
	{"max_per_conversation", number(1, 1_000_000, func(s *Settings, n int) { s.MaxPerConversation = n })},
	{"kinds", setKinds}, // after the sizes, which would add a kind back
	{"allowed_origins", setOrigins},
	{"converter_url", address(func(s *Settings, value string) { s.ConverterURL = value })},
	{"engines", setEngines},
	{"ocr_languages", setLanguages},
	{"ocr_pages", number(1, 300, func(s *Settings, n int) { s.OCRPages = n })},
	{"describe_model", func(s *Settings, value string) error { s.DescribeModel = value; return nil }},
	{"describe_url", setDescribeURL}, // after its model
	{"transcribe_url", address(func(s *Settings, value string) { s.TranscribeURL = value })},
	{"transcribe_model", func(s *Settings, value string) error { s.TranscribeModel = value; return nil }},
	{"amazon_transcribe", setAmazonTranscribe}, // after the URL, which it rules out
	{"daily_pages", number(1, 100_000_000, func(s *Settings, n int) { s.Daily.Pages = n })},
	{"daily_minutes", number(1, 10_000_000, func(s *Settings, n int) { s.Daily.Seconds = 60 * n })},
	{"profiles", func(s *Settings, value string) error { s.Profiles = value; return nil }},
}

// FromEnvironment is Load and CheckNames for a process that does all the jobs,
// and so can look for the engines itself.
func FromEnvironment() (Settings, error) {
	settings, err := Load(os.Getenv)
	if settings.AmazonTranscribe {
		err = errors.Join(err, invalid("amazon_transcribe", errors.New("it works only in a stack on AWS; give transcribe_url instead")))
	}
	err = errors.Join(err, CheckNames(os.Environ()), settings.findEngines())
	return settings, err
}

// Load reads the settings through getenv, and names every one that is invalid.
// An empty value means the default.
func Load(getenv func(string) string) (Settings, error) {
	loaded := Default()
	var errs []error
	for _, s := range settings {
		value := strings.TrimSpace(getenv(EnvName(s.name)))
		if value == "" {
			continue
		}
		if err := s.apply(&loaded, value); err != nil {
			errs = append(errs, invalid(s.name, err))
		}
	}
	return loaded, errors.Join(errs...)
}

// Catalogue returns the model profiles, with the operator's own applied.
func (s Settings) Catalogue() (*profile.Catalogue, error) {
	catalogue, err := profile.Load(s.Profiles)
	if err != nil {
		return nil, invalid("profiles", err)
	}
	return catalogue, nil
}

func invalid(name string, err error) error {
	return fmt.Errorf("setting %s (%s): %w", name, EnvName(name), err)
}

func number(least, most int, set func(*Settings, int)) func(*Settings, string) error {
	return func(s *Settings, value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < least || n > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", value, least, most)
		}
		set(s, n)
		return nil
	}
}

func largest(most int, unit int64, kinds ...media.Kind) func(*Settings, string) error {
	return number(1, most, func(s *Settings, n int) {
		for _, kind := range kinds {
			s.Media.MaxBytes[kind] = int64(n) * unit
		}
	})
}

// address never quotes its value, which may hold a password.
func address(set func(*Settings, string)) func(*Settings, string) error {
	return func(s *Settings, value string) error {
		if u, err := url.Parse(value); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return errors.New("this is not an http:// or https:// URL")
		}
		set(s, value)
		return nil
	}
}

func setEnabled(s *Settings, value string) (err error) {
	if s.Enabled, err = strconv.ParseBool(value); err != nil {
		return fmt.Errorf("%q is not true or false", value)
	}
	return nil
}

func setKinds(s *Settings, value string) error {
	accepted := map[media.Kind]int64{}
	for name := range strings.SplitSeq(strings.ToLower(value), ",") {
		kind := media.Kind(strings.TrimSpace(name))
		if !slices.Contains(media.Kinds(), kind) {
			return fmt.Errorf("%q is not one of %v", kind, media.Kinds())
		}
		accepted[kind] = s.Media.MaxBytes[kind]
	}
	s.Media.MaxBytes = accepted
	return nil
}

func setOrigins(s *Settings, value string) error {
	s.AllowedOrigins = nil
	for origin := range strings.SplitSeq(strings.ToLower(value), ",") {
		origin = strings.TrimSpace(origin)
		u, err := url.Parse(origin)
		if origin != "*" && (err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host) {
			return fmt.Errorf("%q is not * or an origin such as https://chat.example.com", origin)
		}
		s.AllowedOrigins = append(s.AllowedOrigins, origin)
	}
	return nil
}
