package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
)

// handlers reads each `on`, which gives a handler its peer.
func (c *checker) handlers(entries []keyed) {
	if c.messages[restart] != nil && c.canCrash() {
		i := slices.IndexFunc(c.declared, func(d declaration) bool {
			return d.name == restart && (d.kind == aMove || d.kind == aMessage)
		})
		c.Errorf(c.declared[i].node, "in a job with crashes `on: restart` means a restart, so no message can have that name")
		return
	}
	for i, m := range c.Moves {
		e, on := entries[i], entries[i].fields["on"]
		if on == nil {
			continue
		}
		if urgency := e.fields["urgency"]; urgency != nil && m.Urgency != Optional {
			c.Errorf(urgency, "a handler runs in the step that starts it, so `optional` is the only urgency that it can have")
		}
		if on.Text == restart && c.messages[restart] == nil {
			c.restartHandler(m, e)
			continue
		}
		m.On = c.message(on, "on")
		if m.On == nil {
			c.badDeclaration = true
		} else if c.messageHandler(m, e) {
			m.To = m.On.From
			c.scope.Moves.Items[i].Parties[1] = c.index(m.To)
		} else {
			c.scope.Moves.Items[i].Parties[1] = expr.Unknown
		}
	}
}

func (c *checker) restartHandler(m *Move, e keyed) {
	m.OnRestart = true
	switch on := e.fields["on"]; {
	case m.By != nil && m.By.Crash == nil:
		c.Errorf(on, "%.60s never restarts, since it is not under `crashes`", m.By.Name)
	case e.hasAny("to", "say", "do"):
		c.Errorf(on, "a handler of a restart has no peer, and so no `to`, `say` or `do`; write `then: send MESSAGE to …`")
	}
}

// messageHandler reports whether the handler fits its message.
func (c *checker) messageHandler(m *Move, e keyed) bool {
	switch on := e.fields["on"]; {
	case m.By == nil || m.On.From == nil || m.On.To == nil || m.To == nil && e.hasAny("to", "say", "do", "peer"):
	case m.On.To != m.By:
		c.Errorf(on, "%.60s goes to %.60s, so a move by %.60s cannot handle it", m.On.Name, m.On.To.Name, m.By.Name)
	case m.To != nil && m.To != m.On.From:
		c.Errorf(on, "a handler's peer is the sender, here %.60s, but this move is toward %.60s; "+
			"to tell another role, write `then: send MESSAGE`", m.On.From.Name, m.To.Name)
	default:
		return true
	}
	return false
}
