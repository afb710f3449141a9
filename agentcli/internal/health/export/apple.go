package export

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	appleQuantity = "HKQuantityTypeIdentifier"
	appleSleep    = "HKCategoryTypeIdentifierSleepAnalysis"
	maxLegs       = 10_000
)

// appleReader reads the XML of Apple's "Export All Health Data".
type appleReader struct {
	*file
	tags *tagScanner
	tag  tag
}

func (f *file) readApple(r io.Reader) error {
	f.fromStart = true
	a := appleReader{file: f, tags: newTagScanner(r)}
	if err := a.readRoot(); err != nil {
		return err
	}
	if !a.tag.empty {
		if err := a.children("/HealthData", a.readElement); err != nil {
			return err
		}
	}
	// Reading to the end also makes a zip check its checksum.
	err := a.tags.next()
	if err == nil {
		return fmt.Errorf("line %d: more follows the end of the export; import each file by itself", a.tags.line)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (a *appleReader) readRoot() error {
	if err := a.next(); err != nil {
		return err
	}
	switch root := string(a.tags.name); {
	case root == "HealthData":
		return a.tags.parse(&a.tag)
	case root == "ClinicalDocument":
		return fmt.Errorf("%w: it is the clinical document (export_cda.xml); use the other XML file beside it",
			ErrForeign)
	case a.tags.last && strings.HasPrefix("HealthData", root):
		return errTruncated
	default:
		return fmt.Errorf("%w: it is XML, but starts with %s instead of HealthData", ErrForeign, quote(root))
	}
}

func (a *appleReader) next() error {
	err := a.tags.next()
	if errors.Is(err, io.EOF) {
		return errTruncated
	}
	return err
}

// children calls visit for each tag before the closing one.
func (a *appleReader) children(closing string, visit func() error) error {
	for {
		if err := a.next(); err != nil {
			return err
		}
		if string(a.tags.name) == closing {
			return nil
		}
		if err := visit(); err != nil {
			return err
		}
	}
}

func (a *appleReader) readElement() error {
	var read func() error
	switch string(a.tags.name) {
	case "Record":
		read = a.readRecord
	case "Workout":
		read = a.readWorkout
	case "Correlation":
		read = a.skipCorrelation
	case "ExportDate":
		read = a.readExportDate
	default:
		return nil
	}
	if err := a.tags.parse(&a.tag); err != nil {
		return err
	}
	return read()
}

func (a *appleReader) readExportDate() error {
	if at, ok := parseStamp(a.tag.get("value")); ok {
		a.newest, a.exportDay = max(a.newest, at.unix), at.day()
	}
	return nil
}

// skipCorrelation passes over records that the export repeats at the top level.
func (a *appleReader) skipCorrelation() error {
	if a.tag.empty {
		return nil
	}
	return a.children("/Correlation", func() error { return nil })
}

func (a *appleReader) source() (sourceID, error) {
	return a.admit(a.tag.get("sourceName"), a.tag.raw("device"))
}

func (a *appleReader) readRecord() error {
	t := &a.tag
	kind := t.get("type")
	metric := appleMetric(kind)
	if metric < 0 && kind != appleSleep {
		return nil
	}
	source, err := a.source()
	switch {
	case err != nil:
		return err
	case kind == appleSleep:
		a.addSegment(t.get("value"), t.get("startDate"), t.get("endDate"), source)
	default:
		a.addQuantity(metric, quantity{
			t.get("value"), t.get("unit"), t.get("startDate"), t.get("endDate"), source, true,
		})
	}
	return nil
}

// appleMetric returns the index in Metrics of a record's type, or -1.
func appleMetric(kind string) int {
	if name, ok := strings.CutPrefix(kind, appleQuantity); ok && name != "" {
		for i := range Metrics {
			if Metrics[i].apple == name {
				return i
			}
		}
	}
	return -1
}

func (a *appleReader) readWorkout() error {
	t := &a.tag
	source, err := a.source()
	if err != nil {
		return err
	}
	w := rawWorkout{
		name: activityName(t.get("workoutActivityType")), start: t.get("startDate"), end: t.get("endDate"),
		duration: figure{t.get("duration"), t.get("durationUnit")}, source: source,
	}
	// Before iOS 16 the totals were attributes, and 0 stood for "not measured".
	if burned := t.get("totalEnergyBurned"); burned != "" && burned != "0" {
		w.energy = []figure{{burned, t.get("totalEnergyBurnedUnit")}}
	}
	if !t.empty {
		if err := a.readStatistics(&w); err != nil {
			return err
		}
	}
	a.addWorkout(w)
	return nil
}

// readStatistics takes a workout's energy from its children. Those inside a
// WorkoutActivity are the legs of the total, and count only in its absence.
func (a *appleReader) readStatistics(w *rawWorkout) error {
	var legs []figure
	inLeg := false
	err := a.children("/Workout", func() error {
		switch string(a.tags.name) {
		case "WorkoutActivity":
			err := a.tags.parse(&a.tag)
			inLeg = !a.tag.empty
			return err
		case "/WorkoutActivity":
			inLeg = false
		case "WorkoutStatistics":
			if err := a.tags.parse(&a.tag); err != nil {
				return err
			}
			burned := figure{a.tag.get("sum"), a.tag.get("unit")}
			switch {
			case a.tag.get("type") != appleQuantity+"ActiveEnergyBurned" || burned.value == "":
			case !inLeg:
				w.energy = []figure{burned}
			case len(legs) == maxLegs:
				return fmt.Errorf("line %d: a workout has more than %d parts, which no real one does",
					a.tags.line, maxLegs)
			default:
				legs = append(legs, figure{strings.Clone(burned.value), strings.Clone(burned.unit)})
			}
		}
		return nil
	})
	if w.energy == nil {
		w.energy = legs
	}
	return err
}
