package expr

import (
	"iter"
	"slices"
)

// Combinations yields each way to take one value from each domain, with the last changing fastest. It reuses its slice.
func Combinations(domains []*Domain) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		values := make([]int, len(domains))
		for i := range CountCombinations(domains) {
			if !yield(Combination(domains, i, values)) {
				return
			}
		}
	}
}

// CountCombinations is the product of the domains' sizes.
func CountCombinations(domains []*Domain) int {
	n := 1
	for _, d := range domains {
		n *= d.Size()
	}
	return n
}

// Combination writes the i-th of the [Combinations] into values, and returns that.
func Combination(domains []*Domain, i int, values []int) []int {
	for k, d := range slices.Backward(domains) {
		values[k] = d.At(i % d.Size())
		i /= d.Size()
	}
	return values
}

// Position is the inverse of [Combination]. It reports false if a value is outside its domain.
func Position(domains []*Domain, values []int) (i int, ok bool) {
	for k, d := range domains {
		at, inside := d.Find(values[k])
		if !inside {
			return 0, false
		}
		i = i*d.Size() + at
	}
	return i, true
}
