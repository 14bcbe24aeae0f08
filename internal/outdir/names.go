package outdir

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	maxSegment = 100 // bytes; a job and a variant together must stay below the usual limit of 255
	maxJobPath = 400 // bytes; a deeper job gets a single folder
)

var (
	windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)`)
	// No folder may end like a file that we write.
	fileSuffix = regexp.MustCompile(`(?i)\.(json|dot|svg|html)$`)
)

// A Folder holds the files of one job or variant.
type Folder struct {
	name  string
	taken names
}

// Folder reserves a folder: "job", or "job@variant". Slashes in the job's name make subfolders. Each call gets a
// folder of its own, so a second job of the same name gets "job+2". Nothing is created until a file is written.
func (d *Dir) Folder(job, variant string) *Folder {
	parts := strings.Split(job, "/")
	for i, part := range parts {
		parts[i] = segment(part)
	}
	name := strings.Join(parts, "/")
	if len(name) > maxJobPath {
		name = segment(job)
	}
	if variant != "" {
		name += "@" + segment(variant)
	}
	return &Folder{name: d.taken.claim(name), taken: names{}}
}

// Stem reserves a name for a property's files, slash-separated and relative to the Dir. Add ".json", ".dot", ".svg" or
// ".html" to it. Each call gets a name of its own.
func (f *Folder) Stem(property string) string {
	return f.name + "/" + f.taken.claim(segment(property))
}

// names counts the uses of each name, as a file system that ignores case and Unicode form would see them.
type names map[string]int

func (n names) claim(name string) string {
	key := cases.Fold().String(strings.ToUpper(norm.NFD.String(name))) // Windows compares capitals; others fold
	n[key]++
	if n[key] > 1 {
		return fmt.Sprintf("%s+%d", name, n[key])
	}
	return name
}

// segment turns any text into one portable path element, by percent-encoding what is not safe. It never returns a bare
// '@' or '+', which are left for variants and repeats.
func segment(name string) string {
	if name == "" {
		return "%"
	}
	var b strings.Builder
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		if safeAt(name, i, r) {
			b.WriteRune(r)
		} else {
			for _, c := range []byte(name[i : i+size]) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		}
		i += size
	}
	if b.Len() <= maxSegment {
		return b.String()
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s=%x", strings.ToValidUTF8(b.String()[:maxSegment-17], ""), sum[:8])
}

func safeAt(name string, i int, r rune) bool {
	first, last := i == 0, i == len(name)-1
	switch {
	case first && windowsDevice.MatchString(name):
		return false
	case r == '.':
		return !first && !last && !fileSuffix.MatchString(name)
	case r == ' ':
		return !first && !last
	}
	return strings.ContainsRune("_-,()", r) || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}
