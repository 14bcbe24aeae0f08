package growing

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryVersionKeepsItsItems(t *testing.T) {
	type version struct {
		room       Room[int]
		list, want []int
	}
	random := rand.New(rand.NewPCG(1, 2))
	versions := []version{{}}
	for item := range 3000 {
		v := versions[max(0, len(versions)-1-random.IntN(3))]
		if len(v.list) > 0 && random.IntN(5) == 0 {
			v.list, v.want = v.list[1:], v.want[1:]
		}
		v.list, v.want = v.room.Append(v.list, item), append(slices.Clone(v.want), item)
		versions = append(versions, v)
	}
	for i, v := range versions {
		if !slices.Equal(v.list, v.want) {
			t.Fatalf("version %d is %v, want %v", i, v.list, v.want)
		}
	}
}

func TestOneLineOfVersionsIsSeldomCopied(t *testing.T) {
	allocations := testing.AllocsPerRun(1, func() {
		var room Room[int]
		var list []int
		for item := range 10_000 {
			list = room.Append(list, item)
		}
	})
	if allocations > 100 {
		t.Errorf("10,000 appends took %v allocations", allocations)
	}
}
