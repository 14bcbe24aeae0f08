package term

import (
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/cell"
)

// BitTest is true when some bits of a word have given values.
type BitTest struct {
	Word       int
	Mask, Want uint64
}

func (t BitTest) Passes(s cell.State) bool { return s[t.Word]&t.Mask == t.Want }

// asBitTest succeeds for a term that tests some bits of one cell.
func asBitTest(t *Term) (BitTest, bool) {
	if t.Op == opEqual && t.Args[0].Op == opRead && t.Args[1].IsConstant() {
		c := t.Args[0].Cell
		return BitTest{c.Word, c.Bits(), uint64(t.Args[1].Low) << c.Shift}, true
	}
	if t.Op != OpLookup {
		return BitTest{}, false
	}
	first, mask := uint64(bits.TrailingZeros64(uint64(t.Where()))), t.Cell.Mask
	for v := range t.Where().Values() {
		mask &^= first ^ uint64(v)
	}
	for v, result := range t.Table {
		if result == 0 && uint64(v)&mask == first&mask {
			return BitTest{}, false
		}
	}
	return BitTest{t.Cell.Word, mask << t.Cell.Shift, first & mask << t.Cell.Shift}, true
}

// SplitConjuncts merges those that test bits into one test for each word.
func SplitConjuncts(t *Term) (tests []BitTest, rest []*Term) {
	for _, part := range Conjuncts(t) {
		test, ok := asBitTest(part)
		i := len(tests) - 1
		for i >= 0 && i > len(tests)-maxInlined && tests[i].Word != test.Word {
			i--
		}
		switch {
		case !ok:
			rest = append(rest, part)
		case i >= 0 && tests[i].Word == test.Word && tests[i].Mask&test.Mask == 0:
			tests[i].Mask, tests[i].Want = tests[i].Mask|test.Mask, tests[i].Want|test.Want
		default:
			tests = append(tests, test)
		}
	}
	return tests, rest
}
