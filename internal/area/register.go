package area

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/sccheck/sccheck/internal/wire"
)

// handoverTimeout is how long a connection waits for its name, whose last holder may have hung up a moment ago.
const handoverTimeout = 300 * time.Millisecond

func checkName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a name cannot be blank")
	case len(name) > MaxName:
		return fmt.Errorf("a name has at most %d bytes", MaxName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q has a control code", name)
	}
	return nil
}

// register gives a connection its agent's name.
func (a *Area) register(c *connection, name string) error {
	if bare, area := splitName(name); wire.Same(area, a.config.Name) {
		name = bare
	}
	if err := checkName(name); err != nil {
		return err
	}
	holder, err := a.claim(c, name)
	if holder != nil {
		select {
		case <-holder.left:
			_, err = a.claim(c, name)
		case <-time.After(handoverTimeout):
		}
	}
	return err
}

// claim takes a name if it is free. If an agent has it, the error comes with that agent's connection.
func (a *Area) claim(c *connection, name string) (holder *connection, err error) {
	a.exclusively(func() {
		bare, area := splitName(name)
		if p := a.findLocal(name); p.kind != absent || wire.Same(bare, wire.Coordinator) || a.isArea(area) {
			holder, err = p.connection, fmt.Errorf("the name %q is taken", name)
			return
		}
		a.dismiss(a.awaiting[wire.Fold(name)])
		c.name, c.form = name, c.reader.Form()
		a.agents[wire.Fold(name)] = c
		a.clearDeadline(c)
		a.announce(agentHere, name)
		a.reviewMembers()
		a.started(name)
	})
	return holder, err
}
