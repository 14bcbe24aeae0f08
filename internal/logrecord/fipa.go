package logrecord

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/logfile"
)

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
	if !strings.Contains(object, `erformative"`) && !strings.Contains(object, ":sender") && !strings.Contains(object, ":receiver") {
		return false
	}
	m, err := acl.NewReader("", logfile.Text{Reader: strings.NewReader(object)}).Read()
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
