// Package growing appends to lists that earlier values still share, in amortised constant time.
package growing

import (
	"slices"
	"sync/atomic"
)

// short is the length below which a copy is cheaper than keeping room.
const short = 8

// Room is the unused end of a list's array. Keep one beside the list, and copy it with the list. The first holder to
// append takes the next place, and any other gets a new array. The zero value has no room.
type Room[T any] struct{ array *array[T] }

type array[T any] struct {
	items []T
	used  atomic.Int64
}

// Clone gives a copy of the list that its holder may change until it shares it. The next Append needs no other.
func (r *Room[T]) Clone(list []T) []T {
	if len(list) < short {
		return slices.Clone(list)
	}
	r.array = &array[T]{items: make([]T, len(list)+2)}
	copy(r.array.items, list)
	r.array.used.Store(int64(len(list)))
	return slices.Clip(r.array.items[:len(list)])
}

// Append gives the list with one more item, and leaves what every other holder of the list sees as it is.
func (r *Room[T]) Append(list []T, item T) []T {
	if len(list) < short {
		return slices.Clip(append(slices.Clip(list), item))
	}
	if a := r.array; a != nil {
		used := int(a.used.Load())
		endsThere := used < len(a.items) && &a.items[used-1] == &list[len(list)-1]
		if endsThere && a.used.CompareAndSwap(int64(used), int64(used+1)) {
			a.items[used] = item
			return slices.Clip(a.items[used-len(list) : used+1])
		}
	}
	r.array = &array[T]{items: make([]T, len(list)+len(list)/2)}
	copy(r.array.items, list)
	r.array.items[len(list)] = item
	r.array.used.Store(int64(len(list) + 1))
	return slices.Clip(r.array.items[:len(list)+1])
}
