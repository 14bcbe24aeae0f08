// Package odometer goes through every combination of the choices that a piece of code makes.
package odometer

// Odometer is used by running the code once, and again for as long as [Odometer.Next] is true. Later choices may
// depend on earlier ones. The zero value is ready, and is so again after the last combination.
type Odometer struct {
	wheels []wheel
	used   int
}

type wheel struct{ value, size int }

// Choose gives the present choice among n, counting from 0.
func (o *Odometer) Choose(n int) int {
	if n == 1 {
		return 0
	}
	if o.used == len(o.wheels) {
		o.wheels = append(o.wheels, wheel{size: n})
	}
	o.used++
	return o.wheels[o.used-1].value
}

// Next moves on to another combination, if there is one.
func (o *Odometer) Next() bool {
	return len(o.wheels) > 0 && o.turn()
}

func (o *Odometer) turn() bool {
	for o.used = 0; len(o.wheels) > 0; o.wheels = o.wheels[:len(o.wheels)-1] {
		last := &o.wheels[len(o.wheels)-1]
		last.value++
		if last.value < last.size {
			return true
		}
	}
	return false
}

// Reset gives up the combinations that are left.
func (o *Odometer) Reset() { o.wheels, o.used = o.wheels[:0], 0 }
