package cli_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/cli"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/internal/search/clustertest"
)

// onTwoRanks gives the status of rank 0, and what it printed.
func onTwoRanks(t *testing.T, rank func(*clustertest.Rank) cli.Rank, args ...string) (status cli.Status, out string) {
	clustertest.Run(2, func(r *clustertest.Rank) {
		var stdout, stderr strings.Builder
		s := rank(r).Main(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
		if r.Rank() == 0 {
			status, out = s, stdout.String()
		} else if stdout.Len() > 0 {
			t.Errorf("rank 1 printed %q", stdout.String())
		}
	})
	return status, out
}

func TestARanksShareOfMemoryIsOnlyADefault(t *testing.T) {
	starved := func(r *clustertest.Rank) cli.Rank {
		return cli.Rank{Cluster: r, Workers: 1, Memory: []uint64{1 << 40, 1}[r.Rank()]}
	}
	args := []string{"check", "contract-net", "--variant=punctual", "--reduce=none"}
	if status, out := onTwoRanks(t, starved, args...); status != cli.Undecided || !strings.Contains(out, "memory") {
		t.Errorf("got %d and\n%s", status, out)
	}
	if status, out := onTwoRanks(t, starved, append(args, "--max-memory=1TiB")...); status != cli.OK {
		t.Errorf("got %d and\n%s", status, out)
	}
}

// fraying is a cluster that breaks after some exchanges.
type fraying struct {
	search.Cluster
	left *int
}

func (f fraying) Exchange(out [][]byte) ([][]byte, error) {
	if *f.left--; *f.left < 0 {
		return nil, errors.New("the wire broke")
	}
	return f.Cluster.Exchange(out)
}

func TestNoVerdictComesFromABrokenCluster(t *testing.T) {
	for exchanges := 0; ; exchanges++ {
		left := exchanges
		status, out := onTwoRanks(t, func(r *clustertest.Rank) cli.Rank {
			if r.Rank() == 0 {
				return cli.Rank{Cluster: r, Workers: 1}
			}
			return cli.Rank{Cluster: fraying{r, &left}, Workers: 1}
		}, "check", "self-acceptance", "--variant=", "--json")
		if status == cli.OK {
			if left != -1 || exchanges < 5 { // only the dismissal may be missed
				t.Errorf("a verdict came after %d exchanges, with %d left", exchanges, left)
			}
			return
		}
		if status != cli.BadInput || strings.Contains(out, "verdict") || left >= 0 {
			t.Fatalf("after %d exchanges, got %d and %q", exchanges, status, out)
		}
	}
}
