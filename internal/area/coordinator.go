package area

import (
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// The requests that the local area coordinator answers.
const (
	registerVerb = "register"
	listVerb     = "list"
	resolveVerb  = "resolve"
	startVerb    = "start"
)

const usage = "the coordinator takes a request whose content is register, list, resolve NAME or start NAME"

// coordinate is the local area coordinator's reaction to a message.
func (a *Area) coordinate(m acl.Message) {
	answer := func(performative, content string) { a.answer(wire.Coordinator, m, outcome{performative, content}) }
	if !wire.IsRequest(a.config.Policies, &m) {
		answer("", usage)
		return
	}
	switch verb, name := wire.Command(m.Content); {
	case verb == registerVerb && name != "" && !wire.Same(a.find(name).name, m.Sender):
		answer(refuse, "an agent can register only itself")
	case verb == registerVerb || verb == "": // its first message has done so
		answer(inform, a.fullName(a.find(m.Sender)))
	case verb == listVerb:
		answer(inform, wire.JoinNames(a.names()))
	case name == "":
		answer(notUnderstood, usage)
	case verb == resolveVerb && !a.find(name).isPresent():
		answer(failure, noSuchAgent(name))
	case verb == resolveVerb:
		answer(inform, a.fullName(a.find(name)))
	case verb == startVerb:
		a.start(name, answer)
	default:
		answer(notUnderstood, usage)
	}
}

// needsPeers reports whether the fate of a message may turn on an agent that has only just connected to another area.
func (a *Area) needsPeers(e *acl.Envelope) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.links)+len(a.peers) == 0 {
		return false
	}
	for _, name := range e.Receivers {
		p := a.find(name)
		if p.kind == absent {
			return true
		}
		if p.kind == localCoordinator {
			if verb, _ := wire.Command(e.Content); verb == listVerb || verb == resolveVerb {
				return true
			}
		}
	}
	return false
}
