package nearmiss

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	known := []string{"urgency", "task", "tasks", "to", "do", "élève"}
	const none = "; expected urgency, task, tasks, to, do or élève"
	for word, want := range map[string]string{
		"urgncy": "urgency", "urgenncy": "urgency", "URGENCY": "urgency", "tsak": "task", "taskss": "tasks",
		"go": "to", "eleve": "élève", "t": "", "": "", "urge": "", strings.Repeat("a", 1000): "",
	} {
		if want == "" {
			want = none
		} else {
			want = `; did you mean "` + want + `"?`
		}
		if got := Hint(word, known); got != want {
			t.Errorf("%.20q gives %q, want %q", word, got, want)
		}
	}
}
