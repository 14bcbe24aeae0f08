package job

import (
	"slices"
	"strings"
	"time"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// log keeps its errors apart from the job's, so that they stop only what reads logs.
func (c *checker) log(n *yamldoc.Node) {
	ofJob := c.Checker
	c.Checker = yamldoc.Checker{}
	fields := c.fields(n, "log", logKeys)
	path := func(key string) string { return c.logPath(fields[key], "log."+key) }
	c.Log = &Log{
		Message: path("message"), From: path("from"), To: path("to"), Conversation: path("conversation"), Time: path("time"),
		With: c.logFields(fields["with"]), Names: c.logNames(fields["names"]),
	}
	if text, ok := c.Text(fields["tick"], "log.tick"); ok {
		tick, err := time.ParseDuration(text)
		if err != nil || tick <= 0 {
			c.Errorf(fields["tick"], "log.tick must be a duration above 0 with its unit, such as 500ms, 30s or 1h, not %s",
				yamldoc.Quote(text))
		}
		c.Log.Tick = tick
	}
	c.Log.Err = c.Err()
	c.Checker = ofJob
}

func (c *checker) logPath(n *yamldoc.Node, what string) string {
	path, ok := c.Text(n, what)
	if ok && slices.Contains(strings.Split(path, "."), "") {
		c.Errorf(n, "%s must be a dotted path into the record, such as request.id, not %s", what, yamldoc.Quote(path))
	}
	return path
}

func (c *checker) logFields(n *yamldoc.Node) map[string]string {
	var known expr.Table[struct{}]
	for _, m := range c.Messages {
		for _, f := range m.With {
			if !known.Has(f.Name) {
				known.Add(f.Name, struct{}{})
			}
		}
	}
	paths := map[string]string{}
	for _, p := range c.Pairs(n, "log.with") {
		if name := p.Key.Text; !known.Has(name) && !c.Full() {
			c.Errorf(p.Key, "no message has the field %s%s", yamldoc.Quote(name), nearmiss.Hint(name, known.Names))
		}
		paths[p.Key.Text] = c.logPath(p.Value, titled("the path of", p.Key))
	}
	return paths
}

func (c *checker) logNames(n *yamldoc.Node) map[string]string {
	names := map[string]string{}
	for _, p := range c.Pairs(n, "log.names") {
		if m := c.message(p.Value, titled("the message for", p.Key)); m != nil {
			names[p.Key.Text] = m.Name
		}
	}
	return names
}
