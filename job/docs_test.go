package job_test

import (
	"regexp"
	"strings"
	"testing"
)

// TestReferencePage reads each example of the page as a part of the first, which is a whole job.
func TestReferencePage(t *testing.T) {
	page := strings.ReplaceAll(contents(t, "../docs/jobs.md"), "\r", "")
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1)
	whole := blocks[0][1]
	valid(t, whole)
	for _, block := range blocks[1:] {
		if part := block[1]; strings.HasPrefix(part, "variants:") {
			valid(t, whole+strings.TrimPrefix(part, "variants:\n"))
		} else {
			valid(t, whole, "moves="+strings.ReplaceAll(part, "\n", "\n      "))
		}
	}
	message := faults(t, strings.Replace(whole, "accept adopt ride", "accept adopt rdie", 1))[0]
	if message.File = "taxi.yaml"; !strings.Contains(page, message.Error()) {
		t.Errorf("the page lacks\n%v", message)
	}
}
