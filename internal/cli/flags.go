package cli

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
)

// The values of flags check themselves, so that a bad one is refused before any work is done.

// count is a flag for a number of things. Zero means that it was not given.
type count int

func (c *count) Type() string   { return "N" }
func (c *count) String() string { return strconv.Itoa(int(*c)) }

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("want a whole number, 1 or more")
	}
	*c = count(n)
	return nil
}

// byteSize is a flag for an amount of memory.
type byteSize uint64

func (b *byteSize) Type() string   { return "SIZE" }
func (b *byteSize) String() string { return strconv.FormatUint(uint64(*b), 10) }

func (b *byteSize) Set(text string) error {
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
		"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}[strings.ToLower(text[len(digits):])]
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	n *= unit
	if err != nil || n < 1 || n >= math.MaxInt64 {
		return errors.New("want a size such as 512MiB or 2GiB")
	}
	*b = byteSize(n)
	return nil
}

// duration is a flag for a length of time. Zero means that it was not given.
type duration time.Duration

func (d *duration) Type() string { return "TIME" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	t, err := time.ParseDuration(text)
	if err != nil || t <= 0 {
		return errors.New("want a time such as 30s, 10m or 1h30m")
	}
	*d = duration(t)
	return nil
}

// pathName is a flag for a file or folder. An empty one, as from an unset shell variable, is refused.
type pathName string

func (p *pathName) Type() string   { return "PATH" }
func (p *pathName) String() string { return string(*p) }

func (p *pathName) Set(text string) error {
	if text == "" {
		return errors.New("the name is empty")
	}
	if strings.HasPrefix(text, "--") {
		return errors.New("want a name, but this looks like the next flag")
	}
	*p = pathName(text)
	return nil
}

// optionalText is a flag whose empty value means something.
type optionalText struct {
	text  string
	given bool
}

func (o *optionalText) Type() string   { return "NAME" }
func (o *optionalText) String() string { return o.text }

func (o *optionalText) Set(text string) error {
	if o.given && text != o.text {
		return errors.New("it can be given only once")
	}
	*o = optionalText{text, true}
	return nil
}

// choice is a flag for one of a few words.
type choice struct {
	value   string
	options []string
}

// oneOf makes a choice whose default is the first option.
func oneOf[T ~string](options ...T) *choice {
	c := &choice{value: string(options[0])}
	for _, option := range options {
		c.options = append(c.options, string(option))
	}
	return c
}

func (c *choice) Type() string   { return strings.Join(c.options, "|") }
func (c *choice) String() string { return c.value }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.options, text) {
		return fmt.Errorf("want one of %s", strings.Join(c.options, ", "))
	}
	c.value = text
	return nil
}

// seedFlag is a flag for a seed, of which zero is as good as any.
type seedFlag struct {
	value uint64
	given bool
}

func (s *seedFlag) Type() string   { return "N" }
func (s *seedFlag) String() string { return strconv.FormatUint(s.value, 10) }

func (s *seedFlag) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return errors.New("want a whole number, 0 or more, that fits in 64 bits")
	}
	*s = seedFlag{n, true}
	return nil
}

func (s *seedFlag) addFlag(cmd *cobra.Command) {
	cmd.Flags().Var(s, "seed", "make the runs that this number stands for (default: a new one each time)")
}

// pickIfMissing picks a seed that is short enough to type.
func (s *seedFlag) pickIfMissing() {
	if !s.given {
		s.value = 1 + rand.Uint64N(999_999)
	}
}
