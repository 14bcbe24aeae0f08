// Package livepage shows a running area in a browser, as Figure 7 of Kremer and Flores does.
package livepage

import (
	"crypto/subtle"
	"embed"
	"html/template"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/area"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/plaintext"
)

// maxConnections is how many the server keeps. One more closes the oldest, and a browser makes it again.
const maxConnections = 64

const timeout = 10 * time.Second // to read a request, to write an answer, or between two

//go:embed page.html page.css page.js
var files embed.FS

// NewServer returns the server of an area's page. With a secret, it demands that as the password of HTTP Basic
// authentication.
func NewServer(a *area.Area, secret string) *http.Server {
	page := template.Must(template.New("page.html").Funcs(template.FuncMap{
		"text":    plaintext.Escape,
		"grouped": english.Grouped,
		"ended":   func(s casa.State) bool { return s != casa.Open && s != casa.Standing },
	}).ParseFS(files, "page.html"))
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = page.Execute(w, a.Snapshot()) // it fails only when the browser has gone
	})
	mux.Handle("GET /page.css", http.FileServerFS(files))
	mux.Handle("GET /page.js", http.FileServerFS(files))
	return &http.Server{
		Handler: guard(mux, secret), ConnState: new(connections).note, ErrorLog: log.New(io.Discard, "", 0),
		ReadTimeout: timeout, WriteTimeout: timeout, MaxHeaderBytes: 64 << 10,
	}
}

func guard(next http.Handler, secret string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		_, password, _ := r.BasicAuth()
		switch {
		case secret == "" && !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			// A site whose name is made to point at this machine must not read the page.
			http.Error(w, "Without a secret, this page is served only as localhost.", http.StatusForbidden)
		case secret != "" && subtle.ConstantTimeCompare([]byte(password), []byte(secret)) == 0:
			w.Header().Set("WWW-Authenticate", `Basic realm="sccheck"`)
			http.Error(w, "Give the area's secret as the password, with any user name.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// IsLoopback reports whether a host is sure to mean this machine alone.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

type connections struct {
	mutex sync.Mutex
	open  []net.Conn // the oldest first
}

func (c *connections) note(conn net.Conn, state http.ConnState) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch state {
	case http.StateNew:
		if len(c.open) == maxConnections {
			c.open[0].Close()
			c.open = c.open[1:]
		}
		c.open = append(c.open, conn)
	case http.StateClosed, http.StateHijacked:
		c.open = slices.DeleteFunc(c.open, func(other net.Conn) bool { return other == conn })
	case http.StateActive, http.StateIdle:
	}
}
