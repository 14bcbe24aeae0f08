package machine

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// Most steps read and write a few bits of a state. Such steps are grouped into parts, and a worker remembers what the
// steps of a part do for each value of those bits.

// The limits on what is remembered. A width counts the bits of a part's key, and nodeWidth for each of its pairs.
const (
	maxPartWords = 16 // of a state
	maxUnits     = 4096
	groupWidth   = 24 // of several units together
	packetWidth  = 17 // likewise, if one is a counted packet: counts are met in nearly all their combinations
	unitWidth    = 40 // of one alone
	nodeWidth    = 6
	upkeepWidth  = 4 // that a unit takes on, to do the upkeep of its own steps
)

// part is units whose steps depend only on its key, but for outer guards and upkeep.
type part struct {
	stepList
	footprint cell.Footprint
	key       cell.Extractor
	gate      term.BitTest // it has no steps unless this passes
	scanned   bool         // it is one counted packet, and is looked at only when that is in flight
	ownTasks  []bool       // the upkeep that lies within its footprint

	*isolation // only for a search that leaves out orders of steps
}

// keyOf is the stored bits that decide a footprint. Its width says how many values they may have.
func (m *Machine) keyOf(f cell.Footprint) (key cell.Footprint, width int) {
	key = slices.Clone(f)
	clear(key[m.Stored:])
	width = key.Size()
	for _, p := range m.Pairs {
		if key.Has(p.Number) {
			width -= bits.OnesCount64(p.Number.Mask)
		}
		if f.Has(p.Number) || slices.ContainsFunc(p.FactFields, f.Has) {
			key.Add(p.Number)
			width += nodeWidth
		}
	}
	return key, width
}

func (m *Machine) widthOf(f cell.Footprint) int {
	_, width := m.keyOf(f)
	return width
}

// group puts the units in parts where that is likely to pay, and the others in m.rest.
func (m *Machine) group() []*unit {
	units := m.units()
	if m.traced || m.literal || m.carried != nil || m.Lasting > maxPartWords || len(units) > maxUnits {
		for _, u := range units {
			m.rest.add(u.stepList)
		}
		return nil
	}
	tasks := lists.Map(m.Upkeep, func(task ground.Upkeep) *unit {
		u := m.newUnit()
		m.addEffects(u, task.Effects)
		u.reads.AddCells(task.Watched...)
		u.reads = u.reads.Union(u.writes)
		return u
	})
	var homes []ground.Home
	byHome := map[ground.Home][]*unit{}
	for _, u := range units {
		m.measure(u)
		m.takeOnUpkeep(u, tasks)
		if byHome[u.home] == nil {
			homes = append(homes, u.home)
		}
		byHome[u.home] = append(byHome[u.home], u)
	}
	scan := m.scansPackets()
	for _, h := range homes {
		m.groupHome(byHome[h], scan)
	}
	m.parts = slices.DeleteFunc(m.parts, func(p *part) bool { return !m.finishPart(p, tasks) })
	for _, u := range units {
		if !slices.Contains(m.parts, u.part) {
			u.part = nil
			m.rest.add(u.stepList)
		}
	}
	return units
}

func (m *Machine) takeOnUpkeep(u *unit, tasks []*unit) {
	wider := u.reads
	for _, task := range tasks {
		if more := u.reads.Union(task.reads); u.writes.Meets(task.reads) && m.widthOf(more) <= m.widthOf(u.reads)+upkeepWidth {
			wider = wider.Union(more)
		}
	}
	if m.widthOf(wider) <= m.widthOf(u.reads)+upkeepWidth {
		u.reads = wider
	}
}

// groupHome makes one part of the units if they fit. Otherwise each joins the part that it widens least.
func (m *Machine) groupHome(units []*unit, scan bool) {
	whole := make(cell.Footprint, m.Lasting)
	for _, u := range units {
		whole = whole.Union(u.reads)
	}
	var parts []*part
	if m.widthOf(whole) <= groupWidth {
		parts = append(parts, &part{footprint: whole})
	}
	for _, u := range units {
		scanned, limit := len(u.packets) > 0 && scan, groupWidth
		if len(u.packets) > 0 {
			limit = packetWidth
		}
		least := m.widthOf(u.reads)
		for _, p := range parts {
			width := m.widthOf(p.footprint.Union(u.reads))
			if growth := width - m.widthOf(p.footprint); !scanned && !p.scanned && (growth == 0 || width <= limit) && growth < least+term.Truth(least == 0) {
				u.part, least = p, growth
			}
		}
		if u.part == nil && m.widthOf(u.reads) <= unitWidth {
			u.part = &part{footprint: u.reads, scanned: scanned}
			parts = append(parts, u.part)
		}
		if u.part != nil {
			u.part.add(u.stepList)
			u.part.footprint = u.part.footprint.Union(u.reads)
		}
	}
	m.parts = append(m.parts, parts...)
}

// finishPart reports whether the part is worth having.
func (m *Machine) finishPart(p *part, tasks []*unit) bool {
	key, _ := m.keyOf(p.footprint)
	for _, ap := range m.Pairs {
		if key.Has(ap.Number) {
			addPairTo(p.footprint, ap)
		}
	}
	storedBits := 0
	for _, n := range m.Filled[:m.Stored] {
		storedBits += n
	}
	var fits bool
	p.key, fits = cell.NewExtractor(key, 0)
	p.ownTasks = lists.Map(tasks, func(task *unit) bool { return p.footprint.Covers(task.reads) })
	ways := slices.Concat(p.free, p.probes, p.crashes)
	others := len(p.restarts) + len(p.packets) + len(p.queues) + len(p.pairs)
	if len(p.clocks)+others == 0 && len(ways) > 0 {
		p.gate = m.commonTest(ways)
	}
	return fits && key.Size()+minSaving <= storedBits && len(ways)+others > 0
}

// minSaving is how many bits of a state a key must leave out. With fewer, it would seldom be met twice.
const minSaving = 4

// commonTest gives a test of one word that the guards of all the ways make.
func (m *Machine) commonTest(ways []*way) (best term.BitTest) {
	first, _ := term.SplitConjuncts(ways[0].innerGuard)
	first = slices.DeleteFunc(first, func(t term.BitTest) bool { return t.Word >= m.Lasting }) // an input has no value yet
	for _, common := range first {
		for _, w := range ways[1:] {
			tests, _ := term.SplitConjuncts(w.innerGuard)
			var shared uint64
			for _, t := range tests {
				if t.Word == common.Word {
					shared |= t.Mask &^ (t.Want ^ common.Want)
				}
			}
			common.Mask, common.Want = common.Mask&shared, common.Want&shared
		}
		if bits.OnesCount64(common.Mask) > bits.OnesCount64(best.Mask) {
			best = common
		}
	}
	return best
}

// partsThat lists those that are scanned, or the others.
func (m *Machine) partsThat(scanned bool) []*part {
	return slices.DeleteFunc(slices.Clone(m.parts), func(p *part) bool { return p.scanned != scanned })
}
