package simulate

// hash is a digest that is the same in every process.
type hash uint64

func (h hash) with(numbers ...int) hash {
	for _, n := range numbers {
		h = (h ^ hash(n) + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
		h ^= h >> 29
	}
	return h
}

func (h hash) and(other hash) hash { return (h*0x94d049bb133111eb + other).with(0) }

func (h hash) text(s string) hash {
	for i := range len(s) {
		h = h*131 + hash(s[i])
	}
	return h.with(len(s))
}
