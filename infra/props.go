package infra

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/attache/attache/infra/bundle"
	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/config"
)

// Props are the operator's choices. The zero value is a sound deployment.
type Props struct {
	// Settings are the service's own, by their names in
	// docs/configuration.md: {"retain_days": "90", "kinds": "image,pdf"}.
	Settings map[string]string
	// Architecture is x86_64 (the default) or arm64.
	Architecture string
	// AlarmEmail is subscribed to the alarms.
	AlarmEmail string
	// GeminiSecret is the name or full ARN of a Secrets Manager secret, in the same region,
	// whose whole value is a Gemini API key. If it is a CDK token, it must resolve to the full
	// ARN.
	GeminiSecret string
	// TranscribeSecret and DescribeSecret are the same for the keys of the
	// settings transcribe_url and describe_url.
	TranscribeSecret, DescribeSecret string
	// MemoryMB is the memory of the process function, and the most that any function gets. It
	// is 3,008 by default, which some new accounts are not allowed.
	MemoryMB int
	// ExistingBucket and ExistingTable name what an earlier deployment left, to be used with
	// its API key in place of new ones. Set both or neither.
	ExistingBucket, ExistingTable string
	// LogRetentionDays is 30 by default.
	LogRetentionDays int
	// RequestsPerSecond throttles each of the API's two routes. It is 200 by
	// default, and bursts may reach twice as many.
	RequestsPerSecond int
	// Zips is a directory that `make zips` filled. By default the functions
	// are built during synthesis.
	Zips string
}

// checkedProps are valid, and have their defaults filled in.
type checkedProps struct {
	Props
	architecture bundle.Architecture
	settings     config.Settings
	environment  map[string]string
}

const (
	leastMemoryMB = 512
	// defaultMemoryMB fits the sandbox's child process of 2 GiB, and its parent.
	defaultMemoryMB = 3008
	mostMemoryMB    = 10240
)

// Lambda takes 4 KB of environment, and the names of resources need the rest.
const maxSettingsBytes = 3200

func (p Props) check() (checkedProps, error) {
	p.LogRetentionDays = cmp.Or(p.LogRetentionDays, 30)
	p.RequestsPerSecond = cmp.Or(p.RequestsPerSecond, 200)
	p.MemoryMB = cmp.Or(p.MemoryMB, defaultMemoryMB)
	c := checkedProps{Props: p}
	return c, errors.Join(
		c.checkSettings(),
		named("architecture", c.checkArchitecture()),
		named("alarm_email", checkEmail(p.AlarmEmail)),
		named("gemini_secret", checkSecretID(p.GeminiSecret)),
		named("transcribe_secret", checkSecretID(p.TranscribeSecret)),
		named("describe_secret", checkSecretID(p.DescribeSecret)),
		named("log_retention_days", checkRetention(p.LogRetentionDays)),
		named("requests_per_second", checkRange(p.RequestsPerSecond, 1, 100_000)),
		named("memory_mb", checkRange(p.MemoryMB, leastMemoryMB, mostMemoryMB)),
		named("existing_bucket", checkExisting(p.ExistingBucket, `[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]`, p.ExistingTable)),
		named("existing_table", checkExisting(p.ExistingTable, `[\w.-]{3,255}`, p.ExistingBucket)),
	)
}

func named(setting string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("setting %s: %w", setting, err)
}

// checkSettings reads the settings just as the functions will.
func (c *checkedProps) checkSettings() error {
	var errs []error
	c.environment = map[string]string{}
	size, longest := 0, ""
	for _, name := range slices.Sorted(maps.Keys(c.Settings)) {
		if !slices.Contains(config.Names(), name) {
			errs = append(errs, named(name, errors.New("there is no such setting; see docs/configuration.md")))
			continue
		}
		variable, value := config.EnvName(name), c.Settings[name]
		c.environment[variable] = value
		// Lambda measures the environment as JSON.
		size += len(fmt.Sprintf("%q:%q,", variable, value))
		if len(value) > len(c.Settings[longest]) {
			longest = name
		}
	}
	if size > maxSettingsBytes {
		errs = append(errs, named(longest, fmt.Errorf("the settings take %d bytes, and Lambda has room for %d", size, maxSettingsBytes)))
	}
	var err error
	c.settings, _, err = cloud.LoadSettings(func(variable string) string { return c.environment[variable] })
	return errors.Join(append(errs, err)...)
}

func (c *checkedProps) checkArchitecture() (err error) {
	if c.architecture, err = bundle.ParseArchitecture(c.Architecture); err != nil || c.Zips == "" {
		return err
	}
	return bundle.Check(c.Zips, c.architecture)
}

func checkEmail(address string) error {
	if address == "" || isToken(address) {
		return nil
	}
	if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address {
		return fmt.Errorf("%q is not an address such as ops@example.com", address)
	}
	return nil
}

// checkSecretID never quotes the value, which may be a key pasted by mistake.
func checkSecretID(id string) error {
	const name = `[\w/+=.@-]{1,256}`
	switch {
	case id == "" || isToken(id):
		return nil
	// Google's keys start with AIza or AQ., and those of speech services with sk- or gsk_.
	case regexp.MustCompile(`^(AIza|[A-Z]Q\.|sk-|gsk_)[\w.-]{30,}$`).MatchString(id):
		return errors.New("this is a key: put it in Secrets Manager, and give the secret's name")
	case !regexp.MustCompile(`^(` + name + `|arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:` + name + `-\w{6})$`).MatchString(id):
		return errors.New("this is neither a secret's name nor its full ARN")
	}
	return nil
}

func checkRetention(days int) error {
	offered := []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}
	if !slices.Contains(offered, days) {
		return fmt.Errorf("%d is not one of the periods that CloudWatch offers: %v", days, offered)
	}
	return nil
}

func checkRange(n, least, most int) error {
	if n < least || n > most {
		return fmt.Errorf("%d is not from %d to %d", n, least, most)
	}
	return nil
}

// checkExisting wants both halves of the storage: a bucket without its table
// would never be pruned, and a table without its bucket would lose every file.
func checkExisting(name, pattern, otherHalf string) error {
	switch {
	case name == "" && otherHalf != "":
		return errors.New("give existing_bucket and existing_table together")
	case name != "" && !isToken(name) && !regexp.MustCompile("^"+pattern+"$").MatchString(name):
		return fmt.Errorf("%q is not a name; give the name alone, as the stack's outputs have it", name)
	}
	return nil
}

// isToken reports whether a value comes from another resource, and so is only
// known at deployment.
func isToken(value string) bool { return *awscdk.Token_IsUnresolved(value) }
