package expr

import (
	"crypto/sha256"
	"encoding/json"
)

// Memo keeps long expressions that were read without error, so that the variants of a job need not read them again.
type Memo map[question]Expr

// question is all that reading an expression depends on.
type question struct {
	text         string
	view         string
	declarations [sha256.Size]byte
}

// worthKeeping is the length from which reading a text costs more than looking it up.
const worthKeeping = 200

// read parses a text, unless the scope's memo has it.
func (p *parser) read(text string) (Expr, []Error) {
	s := p.scope
	if s.Memo == nil || len(text) < worthKeeping {
		return p.whole(text)
	}
	if s.digest == nil {
		digest := sha256.Sum256(encoded(s.Roles, s.Commitments, s.Moves, s.Symbols, s.Constants, s.Domains, s.Macros.Names))
		s.digest = &digest
	}
	q := question{text, string(encoded(p.place, p.mover, p.bound)), *s.digest}
	if tree, ok := s.Memo[q]; ok {
		return tree, nil
	}
	expanded := s.Expanded
	tree, errs := p.whole(text)
	if errs == nil && s.Expanded == expanded && !p.ordered { // it left no mark on the scope, and used no body
		s.Memo[q] = tree
	}
	return tree, errs
}

func encoded(values ...any) []byte {
	text, _ := json.Marshal(values) // these are plain data, so it cannot fail
	return text
}
