package machine

import "github.com/sccheck/sccheck/internal/machine/term"

// watchedWord is a word whose changes call for upkeep.
type watchedWord struct {
	word  int
	mask  uint64
	tasks []watchedTask
}

type watchedTask struct {
	mask uint64
	task int
}

func (m *Machine) compileUpkeep(c *term.Compiler) {
	index := map[int]int{}
	for task, u := range m.Upkeep {
		m.tasks = append(m.tasks, compileEffects(c, u.Effects))
		for _, c := range u.Watched {
			if !c.Live {
				continue
			}
			if _, ok := index[c.Word]; !ok {
				index[c.Word], m.watched = len(m.watched), append(m.watched, watchedWord{word: c.Word})
			}
			w := &m.watched[index[c.Word]]
			if len(w.tasks) == 0 || w.tasks[len(w.tasks)-1].task != task {
				w.tasks = append(w.tasks, watchedTask{task: task})
			}
			w.mask |= c.Bits()
			w.tasks[len(w.tasks)-1].mask |= c.Bits()
		}
	}
}

// keepUp does the upkeep that the step to w.next calls for: all of it, or only some. It reports whether that was all.
func (w *worker) keepUp(only []bool) (complete bool) {
	now, next, complete := w.now, w.next, true
	for i := range w.watched {
		watched := &w.watched[i]
		changed := (now[watched.word] ^ next[watched.word]) & watched.mask
		if changed == 0 {
			continue
		}
		for _, t := range watched.tasks {
			switch {
			case changed&t.mask == 0:
			case only == nil || only[t.task]:
				w.run(w.tasks[t.task], next)
			default:
				complete = false
			}
		}
	}
	return complete
}
