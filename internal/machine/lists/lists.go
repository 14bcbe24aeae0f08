// Package lists has what package slices lacks.
package lists

import "reflect"

// UpTo lists the numbers from 0 to n-1.
func UpTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// Map lists f of each item.
func Map[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}

// Private makes a list that shares no cache line with another worker's, which would cost all that a second core gains.
func Private[T any](n int) []T {
	margin := 128/int(reflect.TypeFor[T]().Size()) + 1
	return make([]T, n+2*margin)[margin : margin+n : margin+n]
}
