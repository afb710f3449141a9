package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// A sample is one quantity record, in its metric's stored unit.
type sample struct {
	span
	value  float32
	source sourceID
}

// A packedSample is a sample in 12 bytes, because an export holds millions.
type packedSample struct {
	start            uint32
	value            float32
	secondsAndSource uint32
}

const (
	sourceBits       = 11 // enough for maxSources
	maxSampleSeconds = 1<<(32-sourceBits) - 1
)

func (s sample) pack() packedSample {
	return packedSample{s.start, s.value, s.seconds()<<sourceBits | uint32(s.source)}
}

func (p packedSample) unpack() sample {
	seconds, source := p.secondsAndSource>>sourceBits, sourceID(p.secondsAndSource&(1<<sourceBits-1))
	return sample{span{p.start, p.start + seconds}, p.value, source}
}

// A series names one metric's samples on one day.
type series struct {
	metric int
	day    day
}

// A bucket holds a series. It grows by chunks, because the garbage of a growing
// slice would double an import's memory.
type bucket struct {
	chunks [][]packedSample
	span   span
	// wholeDay is false if the file may hold only a stretch of the day.
	wholeDay bool
}

func (b *bucket) add(s sample) {
	last := len(b.chunks) - 1
	if last < 0 {
		b.span = s.span
	}
	if last < 0 || len(b.chunks[last]) == cap(b.chunks[last]) {
		last++
		b.chunks = append(b.chunks, make([]packedSample, 0, 4<<min(last, 4)))
	}
	b.chunks[last] = append(b.chunks[last], s.pack())
	b.span = b.span.hull(s.span)
}

// samples yields the bucket's samples. A nil bucket has none.
func (b *bucket) samples(yield func(sample) bool) {
	if b == nil {
		return
	}
	for _, chunk := range b.chunks {
		for _, s := range chunk {
			if !yield(s.unpack()) {
				return
			}
		}
	}
}

// records holds what was read from one file, before any totals are taken.
type records struct {
	buckets  map[series]*bucket
	segments []segment
	nights   map[day][]night
	workouts []workout
	skipped  map[string]int // by reason

	count       int
	first, last day
	// newest is when the file was exported, or else when its last record ended.
	newest uint32
	// exportDay is the day that was still under way at the export, if known.
	exportDay day
	// fromStart says that the file holds its first day from midnight on.
	fromStart bool
}

func newRecords() *records {
	return &records{buckets: map[series]*bucket{}, nights: map[day][]night{}, skipped: map[string]int{}}
}

// partialDays lists the days of which the file may hold only a part: those at its edges.
func (r *records) partialDays() (days []string) {
	if r.count == 0 {
		return nil
	}
	if !r.fromStart {
		days = append(days, r.first.String())
	}
	return append(days, cmp.Or(r.exportDay, r.last).String())
}

// note counts a record that was kept.
func (r *records) note(start, end stamp) {
	if r.count == 0 {
		r.first = start.day()
	}
	r.count++
	r.first, r.last = min(r.first, start.day()), max(r.last, end.day())
	r.newest = max(r.newest, end.unix)
}

const maxReasons = 20

// skip counts a record that is left out, so that the owner hears of it.
func (r *records) skip(label, why string) { r.skipMany(label+": "+why, 1) }

func (r *records) skipMany(reason string, n int) {
	if _, known := r.skipped[reason]; !known && len(r.skipped) >= maxReasons {
		reason = "Other faults"
	}
	r.skipped[reason] += n
}

func (r *records) warnings() []string {
	var out []string
	for _, reason := range slices.Sorted(maps.Keys(r.skipped)) {
		out = append(out, fmt.Sprintf("%s (records left out: %d)", reason, r.skipped[reason]))
	}
	return out
}

// quote makes text from a file safe to show in a message.
func quote(text string) string { return fmt.Sprintf("%.40q", text) }

// period reads a record's start and end, or skips the record.
func (r *records) period(label, startText, endText string) (start, end stamp, ok bool) {
	if endText == "" {
		endText = startText
	}
	start, startOK := parseStamp(startText)
	end, endOK := parseStamp(endText)
	switch {
	case !startOK:
		r.skip(label, "the date "+quote(startText)+" is not like 2024-03-01 07:30:00 +0100")
	case !endOK:
		r.skip(label, "the date "+quote(endText)+" is not like 2024-03-01 07:30:00 +0100")
	case end.unix < start.unix:
		r.skip(label, "it ends before it starts")
	default:
		return start, end, true
	}
	return start, end, false
}

// amount reads a figure and converts it to m's stored unit, or skips the record.
func (r *records) amount(label string, m measure, value, unit string) (float64, bool) {
	factor, ok := m.factor(unit)
	if !ok {
		r.skip(label, "unknown unit "+quote(unit))
		return 0, false
	}
	v, err := strconv.ParseFloat(value, 64)
	if err != nil {
		r.skip(label, "the value "+quote(value)+" is not a number like 1234.5")
		return 0, false
	}
	return v * factor, true
}

// A quantity is a record as a file writes it.
type quantity struct {
	value, unit, start, end string
	source                  sourceID
	// apple marks a record from Apple's export, which holds whole days.
	apple bool
}

func (r *records) addQuantity(metric int, q quantity) {
	m := &Metrics[metric]
	v, ok := r.amount(m.Label, m.measure, q.value, q.unit)
	if !ok {
		return
	}
	// Apple writes a fraction, and some apps a percentage. Nobody is under 1% fat.
	if m.measure == percent && v < 1 {
		v *= 100
	}
	if !m.possible(v) {
		r.skip(m.Label, "the value "+quote(q.value+" "+q.unit)+" is not possible")
		return
	}
	start, end, ok := r.period(m.Label, q.start, q.end)
	if !ok {
		return
	}
	if end.unix-start.unix > maxSampleSeconds {
		r.skip(m.Label, "one record lasts more than 24 days")
		return
	}
	key := series{metric, start.day()}
	b := r.buckets[key]
	if b == nil {
		b = &bucket{}
		r.buckets[key] = b
	}
	// Health Auto Export dates a day's summary at midnight.
	b.wholeDay = q.apple || start.isMidnight() && (b.wholeDay || len(b.chunks) == 0)
	// An instant lasts a second, so that it can overlap.
	b.add(sample{span{start.unix, max(end.unix, start.unix+1)}, float32(v), q.source})
	r.note(start, end)
}

// absorb adds a newer file's records. Where both files describe the same time,
// the newer stands alone; stretches of a day from different files add up.
func (r *records) absorb(newer *records) {
	for key, b := range newer.buckets {
		if old := r.buckets[key]; old != nil && !old.wholeDay && !b.wholeDay {
			replaced := b.span
			for s := range old.samples {
				if s.overlap(replaced) == 0 {
					b.add(s)
				}
			}
		}
		r.buckets[key] = b
	}
	maps.Copy(r.nights, newer.nights)
	r.segments = append(r.segments, newer.segments...)
	r.workouts = append(r.workouts, newer.workouts...)
	for _, reason := range slices.Sorted(maps.Keys(newer.skipped)) {
		r.skipMany(reason, newer.skipped[reason])
	}
}
