package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"
)

// A runView is a run as the template reads it. A position counts the chart's rows, and 0 is the initial state.
type runView struct {
	*Run
	Result *resultView
	Last   int // position
	Agents []agentView
	Tables []table
	Parted int // the position from which the first pair that parts for good has done so, or 0
}

// View prepares the result's run for the page.
func (r *resultView) View() runView {
	v := runView{Run: r.Run, Result: r, Last: len(r.Run.Chart.Rows), Agents: r.Run.agents(), Tables: r.Run.tables()}
	for _, t := range v.Tables {
		v.Parted = cmp.Or(v.Parted, t.Parted)
	}
	return v
}

// Number is the step that the chart shows at a position. A row without one keeps that of the row before.
func (v runView) Number(position int) int {
	for i := min(position, v.Last) - 1; i >= 0; i-- {
		if step := v.Chart.Rows[i].Step; step != 0 {
			return step
		}
	}
	return position
}

// Numbers lists the Number of each position.
func (v runView) Numbers() string {
	numbers := make([]string, v.Last+1)
	for position := range numbers {
		numbers[position] = strconv.Itoa(v.Number(position))
	}
	return strings.Join(numbers, " ")
}

// LinkTo leads to a position of the run.
func (v runView) LinkTo(position int) string {
	return v.linkToStep(strconv.Itoa(v.Number(position)))
}

func (v runView) linkToStep(number string) string { return v.Result.Link() + "&step=" + number }

var (
	// Code and quotations match too, so that what is in them is passed over.
	stepMention = regexp.MustCompile(`<code>.*?</code>|&#34;.*?&#34;|\b(?:step|message) \d+|\bsteps \d+(?:(?:,| and| to) \d+)*`)
	digits      = regexp.MustCompile(`\d+`)
)

// LinkSteps sets a text as prose, with a link from each step that it names.
func (v runView) LinkSteps(text string) template.HTML {
	return template.HTML(stepMention.ReplaceAllStringFunc(string(prose(text)), func(mention string) string {
		if !strings.HasPrefix(mention, cmp.Or(v.Unit, "step")) {
			return mention
		}
		return digits.ReplaceAllStringFunc(mention, func(number string) string {
			return fmt.Sprintf(`<a href="%s">%s</a>`, template.HTMLEscapeString(v.linkToStep(number)), number)
		})
	}))
}

// A download is a file that the page carries within itself.
type download struct {
	Format, Name string
	Packed       string // gzip, then base64: as it is, the DOT alone would be most of the page
}

// Downloads are the chart's pictures, each with a title.
func (v runView) Downloads() []download {
	titled, name := v.Chart, v.Result.Name
	if job := v.Result.Section.Name(); job != "" {
		name = job + " " + name
	}
	titled.Title = cmp.Or(titled.Title, name+": "+v.Result.Outcome())
	return []download{{"SVG", name + ".svg", pack(titled.SVG())}, {"DOT", name + ".dot", pack(titled.DOT())}}
}

func pack(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a buffer takes all
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}
