package logrecord

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// span is a span, an event of one or a log record of OTLP, as a flat object.
type span struct {
	line   int
	nanos  int64
	object string
}

// members is an object that is being put together.
type members map[string]json.RawMessage

// readOTLP takes in an export of spans or log records, and reports whether the object is one. An export is grouped by
// service and sent in batches, so its order says nothing, and the records wait to be sorted by time.
func (r *Reader) readOTLP(line int, object string) (isExport bool) {
	if !strings.Contains(object, `"resource`) {
		return false
	}
	export := otlpExport{text: object, line: line}
	for _, names := range [][3]string{{"resourceSpans", "scopeSpans", "spans"}, {"resourceLogs", "scopeLogs", "logRecords"}} {
		groups := gjson.Get(object, names[0])
		isExport = isExport || groups.IsArray()
		for _, group := range list(groups) {
			resource := members{}
			resource.addAttributes("resource", group.Get("resource.attributes"))
			for _, scope := range list(group.Get(names[1])) {
				for _, item := range list(scope.Get(names[2])) {
					r.spans = append(r.spans, export.withEvents(item, resource)...)
				}
			}
		}
	}
	if r.Live {
		r.emitSpans()
	}
	return isExport
}

func (r *Reader) emitSpans() {
	slices.SortStableFunc(r.spans, func(a, b span) int { return cmp.Compare(a.nanos, b.nanos) })
	for _, s := range r.spans {
		r.Emit(r.record(s.line, s.object))
	}
	r.spans = nil
}

// list gives the items of a list with their places in the whole text, which Array does not keep.
func list(value gjson.Result) (items []gjson.Result) {
	if value.IsArray() {
		value.ForEach(func(_, item gjson.Result) bool {
			items = append(items, item)
			return true
		})
	}
	return items
}

// otlpExport counts lines through the text of an export.
type otlpExport struct {
	text         string
	offset, line int
}

func (e *otlpExport) lineAt(offset int) int {
	if offset < e.offset {
		e.line -= strings.Count(e.text[offset:e.offset], "\n")
	} else {
		e.line += strings.Count(e.text[e.offset:offset], "\n")
	}
	e.offset = offset
	return e.line
}

// flatten gives a span, an event or a log record, with the members that it inherits.
func (e *otlpExport) flatten(item gjson.Result, inherited members) span {
	m := maps.Clone(inherited)
	item.ForEach(func(key, value gjson.Result) bool {
		if !value.IsArray() {
			m[key.Str] = json.RawMessage(value.Raw)
		}
		return true
	})
	if body := item.Get("body"); body.Exists() {
		m["body"] = anyValue(body, 0)
	}
	nanos := cmp.Or(item.Get("startTimeUnixNano").Int(), item.Get("timeUnixNano").Int(), item.Get("observedTimeUnixNano").Int())
	if nanos != 0 {
		m["time"], _ = json.Marshal(time.Unix(0, nanos).UTC()) // its year has four digits
	}
	m.addAttributes("attributes", item.Get("attributes"))
	return span{e.lineAt(item.Index), nanos, string(m.encode())}
}

// withEvents flattens an item and then its events, if it is a span that has some.
func (e *otlpExport) withEvents(item gjson.Result, resource members) []span {
	spans := []span{e.flatten(item, resource)}
	for _, event := range list(item.Get("events")) {
		inherited := maps.Clone(resource)
		for _, name := range []string{"traceId", "spanId"} {
			if id := item.Get(name); id.Exists() {
				inherited[name] = json.RawMessage(id.Raw)
			}
		}
		spans = append(spans, e.flatten(event, inherited))
	}
	return spans
}

// addAttributes adds each attribute under its own name, and again below the group's.
func (m members) addAttributes(group string, attributes gjson.Result) {
	for name, value := range keyValues(attributes, 0) {
		m[name], m[group+"."+name] = value, value
	}
}

func (m members) encode() json.RawMessage {
	object, _ := json.Marshal(m) // each member comes from valid JSON
	return object
}

// maxDepth bounds the work on attributes that nest.
const maxDepth = 16

func keyValues(pairs gjson.Result, depth int) members {
	m := members{}
	for _, pair := range list(pairs) {
		m[pair.Get("key").Str] = anyValue(pair.Get("value"), depth+1)
	}
	return m
}

// anyValue turns OTLP's AnyValue into plain JSON.
func anyValue(wrapped gjson.Result, depth int) json.RawMessage {
	plain := json.RawMessage("null")
	if !wrapped.IsObject() || depth > maxDepth {
		return plain
	}
	wrapped.ForEach(func(kind, value gjson.Result) bool {
		switch kind.Str {
		case "intValue": // a number in a string
			plain, _ = json.Marshal(value.Int())
		case "kvlistValue":
			plain = keyValues(value.Get("values"), depth).encode()
		case "arrayValue":
			items := []json.RawMessage{}
			for _, item := range list(value.Get("values")) {
				items = append(items, anyValue(item, depth+1))
			}
			plain, _ = json.Marshal(items)
		default:
			plain = json.RawMessage(value.Raw)
		}
		return false
	})
	return plain
}
