package audit

// latticeClaims lists the claims of the second paper.
func latticeClaims() []Claim { return nil }
