//go:build linux

package mpi

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sccheck/sccheck/internal/mpi/onehost"
	"github.com/sccheck/sccheck/internal/testenv"
)

// TestMain makes this program a rank when it is run under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "rank" {
		m.Run()
		return
	}
	w, err := Open()
	if err != nil {
		log.Fatal(err)
	}
	if !recoversFromNil() {
		log.Fatal("a nil pointer did not panic")
	}
	w.piece = 100_000
	for round := range 3 * len(sizes) {
		var out [][]byte
		for to := range w.Size() {
			out = append(out, message(round, w.Rank(), to))
		}
		in, err := w.Exchange(out)
		if err != nil {
			log.Fatal(err)
		}
		for from := range w.Size() {
			if !bytes.Equal(in[from], message(round, from, w.Rank())) {
				log.Fatalf("round %d: the message from %d to %d has changed", round, from, w.Rank())
			}
		}
		runtime.GC()
	}
	fmt.Printf("rank %d of %d\n", w.Rank(), w.Size())
	w.Close(1)
}

// sizes lie on both sides of a piece, and of the point where MPI stops copying messages eagerly.
var sizes = []int{0, 1, 0, 4000, 99_999, 100_000, 100_001, 7, 1 << 20, 0, 300_000}

func message(round, from, to int) []byte {
	b := make([]byte, sizes[(round+from*(round/len(sizes))+to*(round/len(sizes))*2)%len(sizes)])
	rand.NewChaCha8([32]byte{byte(round), byte(from), byte(to)}).Read(b)
	return b
}

var nowhere *int

// recoversFromNil would crash if MPI had taken SIGSEGV from Go.
func recoversFromNil() (recovered bool) {
	defer func() { recovered = recover() != nil }()
	return *nowhere == 0
}

func TestMessagesOfAnySizeArriveWhole(t *testing.T) {
	dir, err := onehost.TempDir()
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	self, err := os.ReadFile("/proc/self/exe")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "rank"), self, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, mpi := range onehost.Both {
		t.Run(mpi.Name, func(t *testing.T) {
			testenv.Need(t, mpi.Launcher)
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			output, err := mpi.Command(ctx, dir, 3, "./rank").CombinedOutput()
			for rank := range 3 {
				if err != nil || !strings.Contains(string(output), fmt.Sprintf("rank %d of 3", rank)) {
					t.Fatalf("%v\n%s", err, output)
				}
			}
		})
	}
}
