package job

import (
	"fmt"
	"slices"
	"strings"
)

// topological orders the numbers below n so that each follows all that it leads to. If some lead to each other in a circle,
// it gives those instead.
func topological(n int, leadsTo func(int) []int) (order, circle []int) {
	var path []int
	onPath, done := make([]bool, n), make([]bool, n)
	var visit func(int)
	visit = func(i int) {
		if done[i] || circle != nil {
			return
		}
		if onPath[i] {
			circle = slices.Clone(path[slices.Index(path, i):])
			return
		}
		path, onPath[i] = append(path, i), true
		for _, next := range leadsTo(i) {
			visit(next)
		}
		path, done[i] = path[:len(path)-1], true
		order = append(order, i)
	}
	for i := range n {
		visit(i)
	}
	if circle != nil {
		return nil, circle
	}
	return order, nil
}

// describeCircle names the members of a circle, and the first again.
func describeCircle(circle []int, names []string, link string) string {
	var words []string
	for _, i := range append(circle, circle[0]) {
		words = append(words, names[i])
	}
	return fmt.Sprintf("%.400s", words[0]+link+strings.Join(words[1:], ", which"+link))
}
