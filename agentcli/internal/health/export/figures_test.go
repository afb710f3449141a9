package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// read makes one batch of documents.
func read(t rapid.TB, documents ...string) Result {
	t.Helper()
	b := NewBatch(context.Background())
	for _, document := range documents {
		f, err := b.readDocument(strings.NewReader(document), 0, maxSize)
		if err != nil {
			t.Fatal(err)
		}
		b.add(f)
	}
	return b.Result()
}

// describe writes a line of JSON for each day, without the quotes.
func describe(r Result) string {
	var lines []string
	for _, day := range r.Days {
		data, _ := json.Marshal(day)
		lines = append(lines, strings.ReplaceAll(string(data[1:len(data)-1]), `"`, ""))
	}
	return strings.Join(lines, "\n")
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// at expands "02 08:00" to a date in March 2024.
func at(short string) string { return "2024-03-" + short + ":00 +0100" }

func apple(elements ...string) string {
	return "<HealthData>" + strings.Join(elements, "\n") + "</HealthData>"
}

func record(kind, source, value, unit, start, end string) string {
	return fmt.Sprintf(`<Record type="%s" sourceName="%s" value="%s" unit="%s" startDate="%s" endDate="%s"/>`,
		appleQuantity+kind, source, value, unit, start, end)
}

func steps(source string, n int, start, end string) string {
	return record("StepCount", source, fmt.Sprint(n), "count", at(start), at(end))
}

func withDevice(record, device string) string {
	return strings.Replace(record, "/>", ` device="`+device+`"/>`, 1)
}

func slept(source, stage, start, end string) string {
	return fmt.Sprintf(`<Record type="%s" sourceName="%s" value="HKCategoryValueSleepAnalysis%s" startDate="%s" endDate="%s"/>`,
		appleSleep, source, stage, at(start), at(end))
}

func auto(name, unit string, points ...string) string {
	return fmt.Sprintf(`{"data":{"metrics":[{"name":%q,"units":%q,"data":[%s]}]}}`, name, unit, strings.Join(points, ","))
}

func point(short string, qty int) string { return fmt.Sprintf(`{"date":%q,"qty":%d}`, at(short), qty) }

// The fixture's comments work these figures out.
const wantApple = `date:2024-03-01,steps:777,sleep_hours:1
date:2024-03-02,steps:5321,distance_km:3.719,flights_climbed:7,active_kcal:350,exercise_minutes:38,` +
	`sleep_hours:8.25,sleep_deep_hours:1.5,sleep_rem_hours:2,sleep_light_hours:3.75,` +
	`resting_heart_rate_bpm:57,walking_heart_rate_bpm:98.5,hrv_ms:45.5,vo2_max_ml_kg_min:44.2,weight_kg:74.84,body_fat_percent:19.4,` +
	`workouts:[{type:Running,start:2024-03-02T08:00:00-08:00,duration_minutes:38,active_kcal:245}]
date:2024-03-03,steps:8642,workouts:[{type:Traditional Strength Training,start:2024-03-03T18:00:00-08:00,duration_minutes:45,active_kcal:200}]`

const wantAuto = `date:2024-03-02,steps:5321,active_kcal:500,sleep_hours:7.25,sleep_deep_hours:1.5,sleep_rem_hours:2,sleep_light_hours:3.75,` +
	`vo2_max_ml_kg_min:44.2,weight_kg:73.03,body_fat_percent:19.4,` +
	`workouts:[{type:Outdoor Run,start:2024-03-02T08:00:00-08:00,duration_minutes:38,active_kcal:245}]`

func TestFigures(t *testing.T) {
	stage := func(value, start, end string) string {
		return fmt.Sprintf(`{"value":%q,"startDate":%q,"endDate":%q}`, value, at(start), at(end))
	}
	summary := func(source string, hours float64, start, end string) string {
		return fmt.Sprintf(`{"source":%q,"totalSleep":%g,"sleepStart":%q,"sleepEnd":%q}`, source, hours, at(start), at(end))
	}
	night := func(fields string) string {
		return fmt.Sprintf(`{%s,"sleepStart":%q,"sleepEnd":%q}`, fields, at("01 23:00"), at("02 06:30"))
	}
	const (
		stages     = `"core":4,"deep":1.5,"rem":1.5`
		sevenHours = "date:2024-03-02,sleep_hours:7,sleep_deep_hours:1.5,sleep_rem_hours:1.5,sleep_light_hours:4"
	)
	inLanguage := func(bed, core, deep, awake, rem string) string {
		return auto(autoSleep, "hr", stage(bed, "01 22:00", "02 07:00"), stage(core, "01 23:00", "02 03:00"),
			stage(deep, "02 03:00", "02 04:30"), stage(awake, "02 04:30", "02 05:00"), stage(rem, "02 05:00", "02 06:30"))
	}
	xml := fixture(t, "export.xml")
	for _, c := range []struct {
		name  string
		files []string
		want  string
	}{
		{"Apple's export", []string{xml}, wantApple},
		{"the same export twice", []string{xml, xml}, wantApple},
		{"a byte-order mark and CRLF", []string{"\ufeff" + strings.ReplaceAll(xml, "\n", "\r\n")}, wantApple},
		{"single quotes and spaces", []string{strings.NewReplacer(`="`, " =\n'", `"`, "'").Replace(xml)}, wantApple},
		{"Health Auto Export", []string{"\ufeff" + fixture(t, "auto.json")}, wantAuto},

		{"the device names the Watch, whatever the source is called", []string{apple(
			withDevice(steps("Weight Watchers", 900, "02 08:00", "02 08:10"), "name:iPhone, hardware:iPhone15,2"),
			withDevice(steps("Wrist", 1000, "02 08:00", "02 08:10"), "name:Apple Watch, hardware:Watch6,1"),
		)}, "date:2024-03-02,steps:1000"},
		{"two phones of one name count once", []string{apple(
			withDevice(steps("iPhone", 1000, "02 08:00", "02 08:10"), "name:iPhone, hardware:iPhone15,2"),
			withDevice(steps("iPhone", 990, "02 08:00", "02 08:10"), "name:iPhone, hardware:iPhone12,1"),
		)}, "date:2024-03-02,steps:1000"},
		{"two other apps count once", []string{apple(
			steps("Pacer", 990, "02 08:00", "02 08:10"), steps("Garmin", 1000, "02 08:00", "02 08:10"),
		)}, "date:2024-03-02,steps:1000"},
		{"an app's total for the day adds only what the Watch missed", []string{apple(
			steps("Watch", 8000, "02 08:00", "02 10:00"), steps("Fitbit", 10000, "02 00:00", "02 23:59"),
		)}, "date:2024-03-02,steps:10000"},
		{"an overlap across midnight counts once", []string{apple(
			steps("Watch", 1000, "01 23:55", "02 00:05"), steps("iPhone", 600, "02 00:00", "02 00:10"),
		)}, "date:2024-03-01,steps:1000\ndate:2024-03-02,steps:300"},
		{"an instant inside the Watch's time is dropped", []string{apple(
			steps("Watch", 1000, "02 08:00", "02 08:10"), steps("iPhone", 50, "02 08:05", "02 08:05"), steps("iPhone", 7, "02 09:00", "02 09:00"),
		)}, "date:2024-03-02,steps:1007"},
		{"each record keeps its own zone's day", []string{apple(
			record("StepCount", "iPhone", "1", "count", "2024-03-02 00:30:00 +1300", ""),
			record("StepCount", "iPhone", "2", "count", "2024-03-01 23:30:00 -1000", ""),
		)}, "date:2024-03-01,steps:2\ndate:2024-03-02,steps:1"},
		{"records in a correlation or a comment do not count", []string{apple(
			"<Correlation>", steps("iPhone", 5, "02 08:00", "02 08:01"), "</Correlation>",
			"<!--", steps("iPhone", 6, "02 09:00", "02 09:01"), "-->", steps("iPhone", 1, "02 10:00", "02 10:01"),
		)}, "date:2024-03-02,steps:1"},
		{"a mean is the best source's", []string{apple(
			record("HeartRateVariabilitySDNN", "Oura", "90", "ms", at("02 03:00"), ""),
			record("HeartRateVariabilitySDNN", "Watch", "40", "ms", at("02 04:00"), ""),
		)}, "date:2024-03-02,hrv_ms:40"},

		{"time in bed is not sleep", []string{apple(slept("iPhone", "InBed", "01 23:00", "02 07:00"))}, ""},
		{"a recorded waking does not split a night", []string{apple(
			slept("Watch", "Asleep", "01 21:00", "01 23:00"), slept("Watch", "Awake", "01 23:00", "02 02:00"), slept("Watch", "Asleep", "02 02:00", "02 07:00"),
		)}, "date:2024-03-02,sleep_hours:7"},
		{"an evening nap stays on its day", []string{apple(
			slept("Watch", "Asleep", "01 19:00", "01 20:00"), slept("Watch", "Asleep", "01 23:00", "02 07:00"),
		)}, "date:2024-03-01,sleep_hours:1\ndate:2024-03-02,sleep_hours:8"},
		{"the Watch's stage wins, and a named stage beats none", []string{apple(
			slept("Oura", "AsleepDeep", "02 00:00", "02 04:00"), slept("Watch", "AsleepREM", "02 00:00", "02 01:00"), slept("Watch", "Asleep", "02 03:00", "02 05:00"),
		)}, "date:2024-03-02,sleep_hours:5,sleep_deep_hours:3,sleep_rem_hours:1"},
		{"a night in which the clocks change has its true length", []string{auto(autoSleep, "hr",
			`{"value":"Asleep","startDate":"2024-03-09 23:00:00 -0800","endDate":"2024-03-10 07:00:00 -0700"}`,
		)}, "date:2024-03-10,sleep_hours:7"},
		{"summaries of one night count once, and a nap adds", []string{auto(autoSleep, "hr",
			summary("AutoSleep", 8, "01 22:00", "02 07:00"), summary("Watch", 7, "01 23:00", "02 06:30"), summary("Watch", 0.5, "02 14:00", "02 14:30"),
		)}, "date:2024-03-02,sleep_hours:7.5"},
		{"two sources in one summary count once", []string{auto(autoSleep, "hr", night(`"asleep":6.9,`+stages))}, sevenHours},
		{"also when it has no start and end", []string{auto(autoSleep, "hr",
			`{"date":"2024-03-02 00:00:00 +0000","totalSleep":13.9,"asleep":6.9,`+stages+`}`)}, sevenHours},
		{"also when its total adds them up", []string{auto(autoSleep, "hr", night(`"totalSleep":13.9,"asleep":6.9,`+stages))}, sevenHours},
		{"also when it has no times", []string{auto(autoSleep, "hr", `{"date":"2024-03-02","asleep":6.9,`+stages+`}`)}, sevenHours},
		{"also when one saw half of the night", []string{auto(autoSleep, "hr", night(`"asleep":3,`+stages))}, sevenHours},
		{"time with no stage adds while it fits", []string{auto(autoSleep, "hr", night(`"asleep":0.4,`+stages))},
			strings.Replace(sevenHours, ":7,", ":7.4,", 1)},
		{"a summary is never longer than its night", []string{auto(autoSleep, "hr", night(`"core":9,"deep":3,"rem":3`))},
			"date:2024-03-02,sleep_hours:7.5,sleep_deep_hours:1.5,sleep_rem_hours:1.5,sleep_light_hours:4.5"},
		{"stages in German", []string{inLanguage("Im Bett", "Kern", "Tief", "Wach", "REM")}, sevenHours},
		{"stages in French", []string{inLanguage("Au lit", "Essentiel", "Profond", "Éveillé", "Sommeil paradoxal")}, sevenHours},
		{"stages in Chinese", []string{inLanguage("卧床", "核心", "深度", "清醒", "快速动眼期")}, sevenHours},
		{"body fat as a percentage", []string{apple(record("BodyFatPercentage", "Scale", "18", "%", at("02 08:00"), ""))},
			"date:2024-03-02,body_fat_percent:18"},
		{"body fat as a fraction", []string{auto("body_fat_percentage", "%", `{"date":"2024-03-02","qty":0.18}`)},
			"date:2024-03-02,body_fat_percent:18"},
		{"a workout with no unit lasts from its start to its end", []string{apple(
			`<Workout duration="1800" startDate="` + at("02 08:00") + `" endDate="` + at("02 08:30") + `"/>`,
		)}, "date:2024-03-02,workouts:[{type:Other,start:2024-03-02T08:00:00+01:00,duration_minutes:30}]"},
		{"an old summary has only asleep", []string{auto(autoSleep, "min", `{"date":"2024-03-02","asleep":420}`)}, "date:2024-03-02,sleep_hours:7"},

		{"a workout's legs add up when it has no total", []string{apple(
			`<Workout workoutActivityType="HKWorkoutActivityTypeSwimBikeRun" startDate="`+at("02 08:00")+`" endDate="`+at("02 09:00")+`">`,
			strings.Repeat(`<WorkoutActivity><WorkoutStatistics type="`+appleQuantity+`ActiveEnergyBurned" sum="200" unit="Cal"/></WorkoutActivity>`, 3),
			"</Workout>",
		)}, "date:2024-03-02,workouts:[{type:Swim Bike Run,start:2024-03-02T08:00:00+01:00,duration_minutes:60,active_kcal:600}]"},
		{"a workout of Health Auto Export's first version", []string{
			`{"data":{"workouts":[{"name":"Yoga","start":"` + at("02 08:00") + `","end":"` + at("02 08:30") + `","activeEnergy":{"qty":418.4,"units":"kJ"}}]}}`,
		}, "date:2024-03-02,workouts:[{type:Yoga,start:2024-03-02T08:00:00+01:00,duration_minutes:30,active_kcal:100}]"},

		{"the file with newer data has the day's total", []string{
			auto("step_count", "count", point("02 00:00", 9000), point("03 00:00", 10)), auto("step_count", "count", point("02 00:00", 3000)),
		}, "date:2024-03-02,steps:9000\ndate:2024-03-03,steps:10"},
		{"stretches of a day from several files add up once", []string{
			auto("step_count", "count", point("02 08:00", 100), point("02 09:00", 20)), auto("step_count", "count", point("02 09:00", 200), point("02 10:00", 400)),
		}, "date:2024-03-02,steps:700"},
		{"a day's total and its hours do not add up", []string{
			auto("step_count", "count", point("02 00:00", 300)), auto("step_count", "count", point("02 08:00", 100), point("02 09:00", 200)),
		}, "date:2024-03-02,steps:300"},
		{"a night is joined across daily files", []string{
			auto(autoSleep, "hr", stage("Core", "01 23:00", "01 23:45")), auto(autoSleep, "hr", stage("In Bed", "01 22:00", "02 07:00"), stage("Deep", "02 00:00", "02 01:00")),
		}, "date:2024-03-02,sleep_hours:1.75,sleep_deep_hours:1,sleep_light_hours:0.75"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := read(t, c.files...)
			if got := describe(result); got != c.want || result.Warnings != nil {
				t.Errorf("got\n%s\nwant\n%s\nwarnings: %q", got, c.want, result.Warnings)
			}
		})
	}
}

func TestBadRecordsAreReportedAndLeftOut(t *testing.T) {
	when := at("02 08:00")
	for bad, want := range map[string]string{
		record("BodyMass", "Scale", "70", "kilos", when, when):              `Weight: unknown unit "kilos"`,
		record("BodyMass", "Scale", "70", "km", when, when):                 `Weight: unknown unit "km"`,
		record("BodyMass", "Scale", "70", "", when, when):                   `Weight: unknown unit ""`,
		record("BodyMass", "Scale", "70", "\x1b[2J", when, when):            `unknown unit "[2J"`,
		record("BodyMass", "Scale", "70,5", "kg", when, when):               `"70,5" is not a number`,
		record("BodyMass", "Scale", "0", "kg", when, when):                  "is not possible",
		record("BodyMass", "Scale", "NaN", "kg", when, when):                "is not possible",
		record("BodyFatPercentage", "Scale", "194", "%", when, when):        "is not possible",
		record("StepCount", "Pacer", "-5", "count", when, when):             "is not possible",
		record("StepCount", "Pacer", "5", "count", "03/02/2024", ""):        `the date "03/02/2024"`,
		record("StepCount", "Pacer", "5", "count", when, at("01 08:00")):    "ends before it starts",
		steps("Pacer", 5, "01 00:00", "30 00:00"):                           "more than 24 days",
		slept("Watch", "Dozing", "02 01:00", "02 02:00"):                    `unknown stage "Dozing"`,
		slept("Watch", "Asleep", "01 01:00", "03 02:00"):                    "more than a day",
		`<Workout duration="3" durationUnit="d" startDate="` + when + `"/>`: `Workouts: unknown unit "d"`,
	} {
		result := read(t, apple(bad, bad, steps("iPhone", 1, "02 10:00", "02 10:01")))
		if got := describe(result); got != "date:2024-03-02,steps:1" {
			t.Errorf("%s gave %s", bad, got)
		}
		if w := result.Warnings; len(w) != 1 || !strings.Contains(w[0], want) || !strings.HasSuffix(w[0], "left out: 2)") {
			t.Errorf("%s warned %q, want %q", bad, w, want)
		}
	}
}

func TestANightWithAnUnknownStageIsNotStored(t *testing.T) {
	result := read(t, apple(
		slept("Watch", "Dozing", "01 23:00", "02 03:00"), slept("Watch", "AsleepREM", "02 03:00", "02 04:30"),
		slept("Watch", "Asleep", "02 14:00", "02 15:00"),
		slept("Watch", "Asleep", "02 23:00", "03 07:00"), slept("Ring", "Dozing", "03 01:00", "03 02:00"),
	))
	if got := describe(result); got != "date:2024-03-03,sleep_hours:8" || len(result.Warnings) != 1 {
		t.Errorf("got %s, with %q", got, result.Warnings)
	}
}

func TestNoNameStandsForTwoStages(t *testing.T) {
	for _, s := range stageNames {
		for name := range strings.FieldsSeq(s.names) {
			if stageNamed(name) != s.stage {
				t.Errorf("%q is not read as listed", name)
			}
		}
	}
}

// The app reads times too, to find where the first shared night began. Its tests have the same cases.
func TestTimesAreReadInEachLocale(t *testing.T) {
	var cases map[string]string
	var halves struct{ Before, After string }
	err := errors.Join(json.Unmarshal([]byte(fixture(t, "times.json")), &cases),
		json.Unmarshal([]byte(fixture(t, "../../../../../app/src/health/filter/clock.json")), &halves))
	if err != nil || halves.Before != beforeNoon || halves.After != afterNoon {
		t.Errorf("the app has %+v (%v)", halves, err)
	}
	for text, want := range cases {
		if got, ok := parseStamp(text); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%q is %v, want %q", text, got, want)
		}
	}
}

// The oracle walks through the day minute by minute, which the code never does.
func TestTotalsAndSleepMatchAMinuteByMinuteCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const minutes = 300
		short := func(minute int) string {
			return time.Date(2024, 3, 2, 1, minute, 0, 0, time.UTC).Format("02 15:04")
		}
		var elements []string
		var rate [minutes]int
		for _, source := range []string{"Pacer", "iPhone", "Watch"} { // the last to write wins
			cuts := rapid.SliceOfNDistinct(rapid.IntRange(0, minutes), 2, 20, rapid.ID).Draw(t, source)
			slices.Sort(cuts)
			for i := 0; i+1 < len(cuts); i += rapid.IntRange(1, 2).Draw(t, "stride") {
				start, end, perMinute := cuts[i], cuts[i+1], rapid.IntRange(1, 150).Draw(t, "rate")
				elements = append(elements, steps(source, perMinute*(end-start), short(start), short(end)), slept(source, "Asleep", short(start), short(end)))
				for m := start; m < end; m++ {
					rate[m] = perMinute
				}
			}
		}
		var wantSteps, wantHours float64
		for _, n := range rate {
			wantSteps, wantHours = wantSteps+float64(n), wantHours+float64(min(n, 1))/60
		}
		got := read(t, apple(rapid.Permutation(elements).Draw(t, "order")...)).Days[0]
		if *got.Steps != wantSteps || math.Abs(*got.SleepHours-wantHours) > 0.0051 {
			t.Fatalf("got %v steps and %v h, want %v and %v", *got.Steps, *got.SleepHours, wantSteps, wantHours)
		}
	})
}

// The app selects records by these names, so they must be the ones read here.
func TestTheAppKnowsEveryMetric(t *testing.T) {
	var inApp []struct {
		Key, Apple string
		Auto       []string
	}
	if err := json.Unmarshal([]byte(fixture(t, "../../../../../app/src/health/metrics.json")), &inApp); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, m := range inApp {
		got = append(got, fmt.Sprintln(m.Key, m.Apple, m.Auto))
	}
	want := []string{fmt.Sprintln("workouts", "", []string{}), fmt.Sprintln("sleep_hours", appleSleep, []string{autoSleep})}
	for _, m := range Metrics {
		if m.Kind != Sleep {
			want = append(want, fmt.Sprintln(m.Key, appleQuantity+m.apple, m.auto))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the app has\n%s\nwant\n%s", got, want)
	}
}
