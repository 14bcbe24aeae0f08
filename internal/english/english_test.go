package english

import "testing"

func TestPhrases(t *testing.T) {
	for _, c := range [][2]string{
		{Counted(0, "step"), "0 steps"}, {Counted(1, "step"), "1 step"}, {Counted(1_002_030, "state"), "1,002,030 states"},
		{Plural("agency"), "agencies"}, {Plural("relay"), "relays"}, {Plural("switch"), "switches"},
		{Plural("witness"), "witnesses"}, {Plural("nodes"), "nodes"}, {Plural("b"), "b"}, {Plural("入札者"), "入札者"},
		{And(nil), ""}, {And([]string{"a"}), "a"}, {And([]string{"a", "b"}), "a and b"},
		{Or([]string{"a", "b", "c"}), "a, b or c"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
