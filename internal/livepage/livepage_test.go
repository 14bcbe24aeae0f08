package livepage

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/internal/area"
)

func TestWhoMaySeeThePage(t *testing.T) {
	a, err := area.New(area.Config{Policies: casa.FIPA(), Domains: []string{"<room>"}})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	for _, test := range []struct {
		secret, host, password string
		want                   int
	}{
		{"", "127.0.0.1:8001", "", http.StatusOK},
		{"", "[::1]:8001", "", http.StatusOK},
		{"", "localhost", "", http.StatusOK},
		{"", "site.example:8001", "", http.StatusForbidden},
		{"sesame", "127.0.0.1:8001", "", http.StatusUnauthorized},
		{"sesame", "site.example", "sesam", http.StatusUnauthorized},
		{"sesame", "site.example", "sesame", http.StatusOK},
	} {
		request, answer := httptest.NewRequest("GET", "/", nil), httptest.NewRecorder()
		request.Host = test.host
		request.SetBasicAuth("anyone", test.password)
		NewServer(a, test.secret).Handler.ServeHTTP(answer, request)
		if shown := strings.Contains(answer.Body.String(), "Members of &lt;room&gt;"); answer.Code != test.want || shown != (test.want == http.StatusOK) {
			t.Errorf("%+v: status %d, and the page is shown: %v", test, answer.Code, shown)
		}
	}
}
