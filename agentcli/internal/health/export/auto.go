package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

const (
	autoSleep = "sleep_analysis"
	// maxJSONValue bounds one data point or workout, route and all.
	maxJSONValue = 64 << 20
	// maxHeldPoints bounds the JSON held while its metric's name is still to come.
	maxHeldPoints = 512 << 20
)

// autoReader reads Health Auto Export's JSON, one data point at a time.
type autoReader struct {
	*file
	dec *json.Decoder
	// recognised is set once a list of metrics or workouts has been seen.
	recognised bool
}

// lookAhead keeps a decoder from buffering an endless value.
type lookAhead struct {
	r    io.Reader
	dec  *json.Decoder
	read int64
}

func (l *lookAhead) Read(p []byte) (int, error) {
	if l.read-l.dec.InputOffset() > maxJSONValue {
		return 0, fmt.Errorf("one entry is larger than %d MiB; export without workout routes", maxJSONValue>>20)
	}
	n, err := l.r.Read(p)
	l.read += int64(n)
	return n, err
}

func (f *file) readAuto(r io.Reader) error {
	in := &lookAhead{r: r}
	in.dec = json.NewDecoder(in)
	a := autoReader{file: f, dec: in.dec}
	err := a.object(func(key string) error {
		if key == "data" {
			return a.object(a.readList)
		}
		return a.readList(key)
	})
	var syntax *json.SyntaxError
	switch {
	case errors.Is(err, io.EOF):
		return errTruncated
	case errors.As(err, &syntax):
		return fmt.Errorf("the JSON is damaged after byte %d (%w); export again, and do not edit the file",
			a.dec.InputOffset(), err)
	case errors.Is(err, errShape) && !a.recognised, err == nil && !a.recognised:
		return fmt.Errorf("%w: it is JSON, but has no data.metrics or data.workouts as Health Auto Export writes them",
			ErrForeign)
	case err != nil:
		return err
	}
	if _, err := a.dec.Token(); !errors.Is(err, io.EOF) {
		if err == nil || errors.As(err, &syntax) {
			return errors.New("more follows the end of the JSON; import each file by itself")
		}
		return err
	}
	return nil
}

var errShape = errors.New("the JSON is not laid out as Health Auto Export writes it")

// within calls visit for each member of the object or array that comes next.
func (a *autoReader) within(open json.Delim, visit func() error) error {
	switch token, err := a.dec.Token(); {
	case err != nil, token == nil:
		return err
	case token != open:
		return fmt.Errorf("%w: %q was expected before byte %d", errShape, open, a.dec.InputOffset())
	}
	for a.dec.More() {
		if err := visit(); err != nil {
			return err
		}
	}
	_, err := a.dec.Token()
	return err
}

func (a *autoReader) object(visit func(key string) error) error {
	return a.within('{', func() error {
		token, err := a.dec.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return visit(key)
	})
}

// skipValue goes token by token, since what it skips can be of any size.
func (a *autoReader) skipValue() error {
	const maxDepth = 100
	for depth := 0; depth <= maxDepth; {
		token, err := a.dec.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if err != nil || depth == 0 {
			return err
		}
	}
	return fmt.Errorf("%w: it is nested more than %d deep", errShape, maxDepth)
}

func (a *autoReader) readList(key string) error {
	var read func() error
	switch key {
	case "metrics":
		read = a.readMetric
	case "workouts":
		read = a.readWorkout
	default:
		return a.skipValue()
	}
	err := a.within('[', read)
	a.recognised = a.recognised || err == nil || a.count > 0
	return err
}

// text is a JSON string, or any other value as it is written. Nothing fails to
// decode, so that a bad field costs only its own record.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = text(data)
	}
	*t = text(strings.TrimSpace(string(*t)))
	return nil
}

// readMetric reads {name, units, data}, whose keys come in any order.
func (a *autoReader) readMetric() error {
	var (
		name, unit text
		held       []json.RawMessage
		heldSize   int
	)
	err := a.object(func(key string) error {
		switch key {
		case "name":
			return a.dec.Decode(&name)
		case "units":
			return a.dec.Decode(&unit)
		case "data":
			return a.within('[', func() error {
				var point json.RawMessage
				if err := a.dec.Decode(&point); err != nil {
					return err
				}
				if name != "" && unit != "" {
					return a.addPoint(string(name), string(unit), point)
				}
				const overhead = 32
				if heldSize += len(point) + overhead; heldSize > maxHeldPoints {
					return fmt.Errorf("one metric holds more than %d MiB; export a shorter period", maxHeldPoints>>20)
				}
				held = append(held, point)
				return nil
			})
		}
		return a.skipValue()
	})
	for i := 0; err == nil && i < len(held); i++ {
		err = a.addPoint(string(name), string(unit), held[i])
	}
	return err
}

type autoPoint struct {
	Date, Qty, Source         text
	StartDate, EndDate, Value text
	// A summary of a sleep.
	TotalSleep, Asleep, Core, Deep, REM text
	SleepStart, SleepEnd                text
}

func (a *autoReader) addPoint(name, unit string, raw json.RawMessage) error {
	metric := slices.IndexFunc(Metrics, func(m Metric) bool { return slices.Contains(m.auto, name) })
	if metric < 0 && name != autoSleep {
		return nil
	}
	var p autoPoint
	if json.Unmarshal(raw, &p) != nil {
		return fmt.Errorf("%w: a point of %s is not an object", errShape, name)
	}
	source, err := a.admit(string(p.Source), "")
	switch {
	case err != nil:
		return err
	case name != autoSleep:
		a.addQuantity(metric,
			quantity{string(p.Qty), unit, string(cmp.Or(p.StartDate, p.Date)), string(p.EndDate), source, false})
	case p.Value != "":
		a.addSegment(string(p.Value), string(p.StartDate), string(p.EndDate), source)
	default:
		a.addNight(p, unit, source)
	}
	return nil
}

func (a *autoReader) addNight(p autoPoint, unit string, source sourceID) {
	n := night{source: source}
	var asleep, total float64
	for _, field := range [...]struct {
		text  text
		hours *float64
	}{{p.Deep, &n.hours[deep]}, {p.REM, &n.hours[rem]}, {p.Core, &n.hours[light]},
		{cmp.Or(p.Asleep, p.Qty), &asleep}, {p.TotalSleep, &total}} {
		minutes, ok := a.amount(sleepLabel, duration, string(cmp.Or(field.text, "0")), unit)
		if !ok {
			return
		}
		if *field.hours = minutes / 60; math.IsNaN(minutes) || minutes < 0 || *field.hours > maxSleepHours {
			a.skip(sleepLabel, "the value "+quote(string(field.text)+" "+unit)+" is not possible")
			return
		}
	}
	start, end, ok := a.period(sleepLabel,
		string(cmp.Or(p.SleepStart, p.SleepEnd, p.Date)), string(cmp.Or(p.SleepEnd, p.Date)))
	if !ok {
		return
	}
	var window float64
	if p.SleepStart != "" && p.SleepEnd != "" {
		window = float64(end.unix-start.unix) / hour
	}
	n.hours.settle(asleep, total, window)
	n.span = span{start.unix, max(end.unix, start.unix+1)}
	a.nights[end.day()] = append(a.nights[end.day()], n)
	a.note(start, end)
}

func (a *autoReader) readWorkout() error {
	var raw json.RawMessage
	if err := a.dec.Decode(&raw); err != nil {
		return err
	}
	var w struct {
		Name, Start, End, Duration, Source text
		ActiveEnergyBurned, ActiveEnergy   json.RawMessage
	}
	if json.Unmarshal(raw, &w) != nil {
		return fmt.Errorf("%w: a workout is not an object", errShape)
	}
	source, err := a.admit(string(w.Source), "")
	if err != nil {
		return err
	}
	out := rawWorkout{
		name: string(w.Name), start: string(w.Start), end: string(w.End),
		duration: figure{string(w.Duration), "s"}, source: source,
	}
	// activeEnergy was the total in version 1. In version 2 it is a list, passed over here.
	for _, field := range [...]json.RawMessage{w.ActiveEnergy, w.ActiveEnergyBurned} {
		var burned struct{ Qty, Units text }
		if json.Unmarshal(field, &burned) == nil && burned.Qty != "" {
			out.energy = []figure{{string(burned.Qty), string(burned.Units)}}
		}
	}
	a.addWorkout(out)
	return nil
}
