package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"sync"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/plaintext"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed run.html
	runHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// Parsed on first use, so that commands that write no page do not pay for it.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(chart.StyleSheet() + pageCSS) },
		"script":  func() template.JS { return template.JS(pageJS) },
		"picture": func(c chart.Chart) template.HTML { return template.HTML(c.InlineSVG()) },
		"line":    plaintext.Escape,
		"text":    paragraphs,
		"prose":   prose,
		"link":    func(file string) string { return (&url.URL{Path: file}).String() },
		"suffix":  path.Ext,
	}).Parse(pageHTML + runHTML))
})

// HTML returns the report as one page that needs no other file and no network.
func (r Report) HTML() ([]byte, error) {
	var b bytes.Buffer
	if err := pageTemplate().Execute(&b, newPage(r)); err != nil {
		return nil, fmt.Errorf("writing the HTML report: %w", err)
	}
	return b.Bytes(), nil
}
