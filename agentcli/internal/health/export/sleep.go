package export

import (
	"cmp"
	"slices"
	"strings"
)

const (
	sleepLabel = "Sleep"
	// sleepGap is the unrecorded time that ends a sleep. The app uses the same
	// figure to find where the first shared night began.
	sleepGap = 2 * hour
)

// A stage is a state of sleep. Named stages come first, as they win an overlap.
type stage uint8

const (
	deep stage = iota
	rem
	light
	unstaged
	awake
	inBed
	unknown
)

// A segment is a stretch of one stage.
type segment struct {
	span
	endDay day
	source sourceID
	stage  stage
}

// stageHours is time asleep, by stage.
type stageHours [unstaged + 1]float64

func (h *stageHours) add(o stageHours) {
	for i := range h {
		h[i] += o[i]
	}
}

func (h *stageHours) total() float64 { return h[deep] + h[rem] + h[light] + h[unstaged] }

// A night is Health Auto Export's summary of one sleep.
type night struct {
	span
	hours  stageHours
	source sourceID
}

// addSegment takes the stage by Apple's name or by Health Auto Export's.
func (r *records) addSegment(value, startText, endText string, source sourceID) {
	name := strings.TrimPrefix(value, "HKCategoryValueSleepAnalysis")
	st := stageNamed(name)
	if st == inBed {
		return
	}
	if st == unknown {
		r.skip(sleepLabel, "unknown stage "+quote(name)+"; a night that needs it is not stored")
	}
	start, end, ok := r.period(sleepLabel, startText, endText)
	if !ok {
		return
	}
	if end.unix-start.unix > secondsInDay {
		r.skip(sleepLabel, "one stage lasts more than a day")
		return
	}
	r.segments = append(r.segments, segment{span{start.unix, end.unix}, end.day(), source, st})
	r.note(start, end)
}

// reduceSleep files each sleep, night or nap, under the day on which it ended.
// It returns the hours of each evening that went to the next day.
func (r *records) reduceSleep(sources *sourceTable, days calendar) (evenings map[string]float64) {
	evenings = map[string]float64{}
	slices.SortFunc(r.segments, func(a, b segment) int { return cmp.Compare(a.start, b.start) })
	byDay := map[day]stageHours{}
	incomplete := map[day]bool{}
	var reach int64
	for sleep := range runs(r.segments, func(a, b segment) bool {
		reach = max(reach, int64(a.end))
		return int64(b.start) < reach+sleepGap
	}) {
		woke, hours := measureSleep(slices.Clone(sleep), sources)
		hours.add(byDay[woke])
		byDay[woke] = hours
		evening := slices.DeleteFunc(slices.Clone(sleep), func(s segment) bool { return s.endDay >= woke })
		_, early := measureSleep(evening, sources)
		evenings[(woke - 1).String()] += early.total()
		if hasUnknownTime(sleep) {
			incomplete[woke] = true
			incomplete[slices.MaxFunc(sleep, func(a, b segment) int { return cmp.Compare(a.end, b.end) }).endDay] = true
		}
	}
	for d := range incomplete {
		delete(byDay, d)
	}
	// A day with both summaries and stages has the same sleep told twice.
	for d, nights := range r.nights {
		if summed, staged := sumNights(nights, sources), byDay[d]; summed.total() > staged.total() {
			byDay[d] = summed
		}
	}
	for d, hours := range byDay {
		if hoursOrNil(hours.total()) == nil {
			continue
		}
		s := days.on(d)
		s.SleepHours, s.SleepDeepHours = hoursOrNil(hours.total()), hoursOrNil(hours[deep])
		s.SleepREMHours, s.SleepLightHours = hoursOrNil(hours[rem]), hoursOrNil(hours[light])
	}
	return evenings
}

// hasUnknownTime reports whether some time is told of only under a name that is not known.
func hasUnknownTime(sleep []segment) bool {
	var known, others []span
	for _, s := range sleep {
		if s.stage == unknown {
			others = append(others, s.span)
		} else {
			known = append(known, s.span)
		}
	}
	var covered coverage
	covered.add(known)
	return slices.ContainsFunc(others, func(s span) bool { return covered.overlap(s) < s.seconds() })
}

// settle works out the hours of a summary whose stages are set. Its exporter adds
// up its sources, so asleep and total may tell of the stages' own hours again.
// window is the hours from falling asleep to waking, or 0 if they are not given.
func (h *stageHours) settle(asleep, total, window float64) {
	const (
		rounding = 0.05
		// alike is the share of the stages from which asleep is another account of them.
		alike = 0.75
	)
	staged := h.total()
	// "asleep" is the total in old versions, and the part with no stage in newer ones.
	told := cmp.Or(total, asleep+staged)
	toldTwice := (total == 0 || window == 0 && staged > 0) && asleep >= alike*staged
	if tooLong := window > 0 && told > window+rounding; toldTwice || tooLong && asleep+staged > 0 {
		told = max(asleep, staged)
	}
	if window > 0 {
		told = min(told, window)
	}
	if staged > told {
		for i := range h {
			h[i] *= told / staged
		}
	}
	h[unstaged] = max(0, told-staged)
}

func hoursOrNil(hours float64) *float64 {
	if hours = round(hours, 2); hours == 0 {
		return nil
	}
	return &hours
}

// measureSleep counts each second asleep once, under the stage that the best
// source gives it.
func measureSleep(sleep []segment, sources *sourceTable) (woke day, hours stageHours) {
	sleep = slices.DeleteFunc(sleep, func(s segment) bool { return s.stage > unstaged })
	order := func(a, b segment) int {
		return cmp.Or(cmp.Compare(a.stage/unstaged, b.stage/unstaged),
			sources.compare(a.source, b.source), cmp.Compare(a.stage, b.stage))
	}
	slices.SortFunc(sleep, order)
	var covered coverage
	for group := range runs(sleep, func(a, b segment) bool { return order(a, b) == 0 }) {
		spans := make([]span, len(group))
		for i, s := range group {
			spans[i], woke = s.span, max(woke, s.endDay)
		}
		before := covered.seconds()
		covered.add(spans)
		hours[group[0].stage] += float64(covered.seconds()-before) / hour
	}
	return woke, hours
}

// sumNights adds up a day's summaries; of those that overlap, the best stands alone.
func sumNights(nights []night, sources *sourceTable) (hours stageHours) {
	slices.SortFunc(nights, func(a, b night) int { return cmp.Compare(a.start, b.start) })
	var reach uint32
	for rivals := range runs(nights, func(a, b night) bool {
		reach = max(reach, a.end)
		return b.start < reach
	}) {
		hours.add(slices.MinFunc(rivals, func(a, b night) int {
			return cmp.Or(sources.compare(a.source, b.source), cmp.Compare(b.hours.total(), a.hours.total()))
		}).hours)
	}
	return hours
}
