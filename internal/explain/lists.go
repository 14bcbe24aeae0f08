package explain

import "slices"

// first is the first item that fits, or the zero value.
func first[T any](items []T, fits func(T) bool) (found T) {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		found = items[i]
	}
	return found
}

func where[T any](items []T, fits func(T) bool) (kept []T) {
	for _, item := range items {
		if fits(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// distinct keeps the first of equal items.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return where(items, func(item T) bool {
		again := seen[item]
		seen[item] = true
		return !again
	})
}
