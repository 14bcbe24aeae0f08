package logrecord

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/logfile"
)

// fipaContext is the most lines of a FIPA message that can come before its sender and its receiver.
const fipaContext = 20

// fipaHints are words of which each form of FIPA message has one.
var fipaHints = []string{":sender", ":receiver", ":SENDER", ":RECEIVER", "erformative", "<message "}

// hintsAtFIPA is a quick test that spares most text the reader of FIPA messages.
func hintsAtFIPA(text string) bool {
	return slices.ContainsFunc(fipaHints, func(hint string) bool { return strings.Contains(text, hint) })
}

// beginsFIPA reports whether some lines have a FIPA message, or the start of one.
func beginsFIPA(lines []string) bool {
	_, err := firstFIPA(strings.Join(lines, ""))
	return err != io.EOF
}

func firstFIPA(text string) (acl.Message, error) {
	return acl.NewReader("", logfile.Text{Reader: strings.NewReader(text)}).Read()
}

// readFIPA emits a record for each receiver of each message in a text that starts at the given line.
func (r *Reader) readFIPA(text io.Reader, firstLine int) error {
	messages := acl.NewReader("", logfile.Text{Reader: text})
	for {
		m, err := messages.Read()
		unread, isUnread := errors.AsType[*acl.Error](err)
		switch {
		case isUnread:
			r.Emit(Record{Line: firstLine + unread.Line - 1, Flaw: unread.Reason})
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		default:
			r.emitFIPA(firstLine+m.Line-1, m)
		}
	}
}

// readEmbeddedFIPA emits the FIPA message that an object is, or has in one of its strings, and reports whether it did.
func (r *Reader) readEmbeddedFIPA(line int, object string) bool {
	if !hintsAtFIPA(object) {
		return false
	}
	m, err := firstFIPA(object)
	if err == nil {
		r.emitFIPA(line, m)
	}
	return err == nil
}

func (r *Reader) emitFIPA(line int, m acl.Message) {
	if len(m.Receivers) == 0 {
		m.Receivers = []string{""}
	}
	for _, receiver := range m.Receivers {
		fields := map[string]string{}
		for name, value := range map[string]string{
			"message": m.Performative, "from": m.Sender, "to": receiver, "conversation": m.ConversationID,
			"performative": m.Performative, "sender": m.Sender, "receiver": receiver, "conversation-id": m.ConversationID,
			"content": m.Content, "protocol": m.Protocol, "reply-with": m.ReplyWith, "in-reply-to": m.InReplyTo,
		} {
			if value != "" {
				fields[name] = value
			}
		}
		object, _ := json.Marshal(fields) // strings always can be
		record := r.record(line, string(object))
		record.FIPA = true
		r.Emit(record)
	}
}
