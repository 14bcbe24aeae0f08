package area

import (
	"maps"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/wire"
)

// A party is whoever a name stands for.
type party struct {
	kind partyKind
	name string // the shortest that means it in this area
	own  string // what its own area calls it
	left bool   // a remote agent has left, and is known only so that its answers reach it

	connection *connection // of a local agent
	domain     *domain     // of a local domain
	link       *link       // to the area of a remote party
}

func (p party) isPresent() bool { return p.kind != absent && !p.left }

type partyKind uint8

const (
	absent partyKind = iota
	localAgent
	localCoordinator
	localDomain
	remoteAgent // or coordinator
	remoteDomain
)

// splitName takes NAME@AREA apart. The area is empty if there is no @.
func splitName(name string) (bare, area string) {
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		return name[:at], name[at+1:]
	}
	return name, ""
}

func (a *Area) isArea(name string) bool {
	return wire.Same(name, a.config.Name) || a.linkTo(name) != nil
}

// find resolves a name. One with no area means a party of this area, or failing that of the first peer that has it.
func (a *Area) find(name string) party {
	bare, area := splitName(name)
	if area == "" || !a.isArea(area) {
		return a.findBare(name)
	}
	p := a.findLocal(bare)
	if l := a.linkTo(area); l != nil {
		p = a.findIn(l.area, bare)
	}
	if nearest := a.findBare(bare); nearest.link != p.link || nearest.kind != p.kind {
		p.name = a.fullName(p)
		if p.kind == absent {
			p.name = name
		}
	}
	return p
}

func (a *Area) findBare(name string) party {
	p := a.findLocal(name)
	for i := 0; p.kind == absent && i < len(a.links); i++ {
		p = a.findIn(a.links[i].area, name)
	}
	return p
}

func (a *Area) findLocal(name string) party {
	if c := a.agents[wire.Fold(name)]; c != nil {
		return party{kind: localAgent, name: c.name, own: c.name, connection: c}
	}
	if wire.Same(name, wire.Coordinator) {
		return party{kind: localCoordinator, name: wire.Coordinator, own: wire.Coordinator}
	}
	for _, d := range a.domains {
		if wire.Same(name, d.name) {
			return party{kind: localDomain, name: d.name, own: d.name, domain: d}
		}
	}
	return party{name: name}
}

// findIn looks in another area. Two areas that list each other have two links, and use the first, to keep the order.
func (a *Area) findIn(area, name string) party {
	for _, l := range a.links {
		if p, ok := l.parties[wire.Fold(name)]; ok && l.area == area {
			p.link = a.linkTo(area)
			return p
		}
	}
	return party{name: name}
}

func (a *Area) linkTo(area string) *link {
	for _, l := range a.links {
		if area != "" && wire.Same(area, l.area) {
			return l
		}
	}
	for _, l := range a.links {
		if area != "" && area == l.address {
			return a.linkTo(l.area)
		}
	}
	return nil
}

// fullName is NAME@AREA, which means the same in every area.
func (a *Area) fullName(p party) string {
	switch {
	case p.kind == absent:
		return p.name
	case p.link != nil:
		return p.own + "@" + p.link.area
	}
	return p.own + "@" + a.config.Name
}

// names lists all who can be reached, in alphabetical order.
func (a *Area) names() []string {
	all := map[string]bool{wire.Coordinator: true}
	for _, c := range a.agents {
		all[c.name] = true
	}
	for _, d := range a.domains {
		all[d.name] = true
	}
	for _, l := range a.links {
		for _, p := range l.parties {
			if p.isPresent() {
				all[a.find(p.own+"@"+l.area).name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(all))
}

func namesOf(parties []party) []string {
	names := make([]string, len(parties))
	for i, p := range parties {
		names[i] = p.name
	}
	return names
}
