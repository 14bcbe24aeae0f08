package acl_test

import (
	"fmt"
	"io"
	"strings"

	"github.com/sccheck/sccheck/casa/acl"
)

func ExampleReader() {
	r := acl.NewReader("shop.log", strings.NewReader(`shop is up
12:00 sent (CFP :sender (agent-identifier :name shop) :receiver (set van bike) :content "parcel 1")
(PROPOSE :sender van :receiver
{"performative": "refuse", "sender": "bike", "receiver": "shop"}`))
	for {
		m, err := r.Read()
		if _, unread := err.(*acl.Error); unread {
			fmt.Println(err)
		} else if err == io.EOF {
			break
		} else if err != nil {
			panic(err)
		} else {
			fmt.Println(m.Line, m.Performative, m.Sender, m.Receivers)
		}
	}
	// Output:
	// 2 cfp shop [van bike]
	// shop.log:3: it is cut off: its closing bracket is missing
	// 4 refuse bike [shop]
}

func ExampleMessage_String() {
	fmt.Println(acl.Message{Performative: "request", Sender: "shop", Content: "parcel 1", ReplyWith: "q1"})
	// Output: (request :sender (agent-identifier :name shop) :content "parcel 1" :reply-with q1)
}
