// Package fipa knows the names of performatives.
package fipa

import "strings"

// Normal spells a performative as messages and lattices hold it: in lower case, with hyphens for underscores.
func Normal(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// Standard reports whether a performative, however it is spelt, is one of the 22 of FIPA SC00037.
func Standard[T string | []byte](name T) bool {
	var normal [len("request-whenever")]byte
	if len(name) > len(normal) {
		return false
	}
	for i := range len(name) {
		normal[i] = name[i] | 0x20
		if name[i] == '_' {
			normal[i] = '-'
		}
	}
	switch string(normal[:len(name)]) {
	case "accept-proposal", "agree", "cancel", "cfp", "confirm", "disconfirm", "failure", "inform", "inform-if",
		"inform-ref", "not-understood", "propagate", "propose", "proxy", "query-if", "query-ref", "refuse",
		"reject-proposal", "request", "request-when", "request-whenever", "subscribe":
		return true
	}
	return false
}
