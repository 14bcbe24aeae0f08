package machine

// Hash is what the search knows a state by.
func (c *Cursor) Hash() uint64 { return c.key.hash }
