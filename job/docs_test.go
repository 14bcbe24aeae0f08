package job_test

import (
	"regexp"
	"strings"
	"testing"
)

// TestReferencePage adds each snippet of the page to the first, which is a whole job.
func TestReferencePage(t *testing.T) {
	page := strings.ReplaceAll(contents(t, "../docs/jobs.md"), "\r", "")
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1)
	whole := blocks[0][1]
	valid(t, whole)
	grown := whole
	for _, block := range blocks[1:] {
		key, entries, _ := strings.Cut(block[1], ":\n")
		if strings.Contains(grown, "\n"+key+":\n") {
			grown = section(grown, key, strings.TrimSpace(entries))
		} else {
			grown += block[1]
		}
	}
	valid(t, grown)
	message := faults(t, strings.Replace(whole, "accept adopt ride", "accept adopt rdie", 1))[0]
	message.File = "taxi.yaml"
	if !strings.Contains(page, message.Error()) {
		t.Errorf("the page lacks\n%v", message)
	}
}
