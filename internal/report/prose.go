package report

import (
	"html/template"
	"regexp"
	"strings"
)

var (
	codeSpan = regexp.MustCompile("`([^`\n]+)`")
	sentence = regexp.MustCompile("^(?:`[^`\n]+`|[^\n])*?(?:[.!?](?: |$)|\n|$)")
)

// prose escapes a text for the page, and sets what stands between backticks as code.
func prose(text string) template.HTML {
	return template.HTML(codeSpan.ReplaceAllString(template.HTMLEscapeString(paragraphs(text)), "<code>$1</code>"))
}

// firstSentence ends at the first line end, or at a full stop that is outside backticks.
func firstSentence(text string) string {
	return strings.TrimSpace(sentence.FindString(strings.TrimSpace(text)))
}
