package cutoff

// amount is an integer, or ±endless.
type amount int64

const endless amount = 1 << 62

// plus is never asked for endless − endless.
func (a amount) plus(b amount) amount {
	switch {
	case a == endless || a == -endless:
		return a
	case b == endless || b == -endless:
		return b
	}
	return max(-endless, min(a+b, endless))
}

// times multiplies by an n ≥ 0. Nothing, taken endless times, is nothing.
func (a amount) times(n amount) amount {
	switch {
	case a < 0:
		return -(-a).times(n)
	case a == 0 || n == 0:
		return 0
	case a >= endless/n:
		return endless
	}
	return a * n
}
