package health

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func newStore(t *testing.T) *Store {
	t.Helper()
	return &Store{Workspace: t.TempDir(), Now: func() time.Time { return time.Date(2024, 3, 4, 12, 0, 0, 0, time.UTC) }}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func put(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func importText(t *testing.T, s *Store, content string) Report {
	t.Helper()
	report, err := s.Import(t.Context(), put(t, t.TempDir(), "file", content))
	must(t, err)
	return report
}

// tree returns each file's time and content, by path.
func tree(t *testing.T, s *Store) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(s.Workspace, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		must(t, err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		files[path] = info.ModTime().String() + contents(t, path)
		return nil
	}))
	return files
}

// wantDay compares a day of March 2024 with its JSON, less quotes and spaces.
func wantDay(t *testing.T, s *Store, day, want string) {
	t.Helper()
	got := strings.NewReplacer(`"`, "", " ", "", "\n", "").Replace(contents(t, s.snapshotPath("2024-03-"+day)))
	if want = "{version:1,date:2024-03-" + day + "," + want + "}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func metric(name, unit string, points ...string) string {
	return fmt.Sprintf(`{"data":{"metrics":[{"name":%q,"units":%q,"data":[%s]}]}}`, name, unit, strings.Join(points, ","))
}

func on(day string, qty int) string { return fmt.Sprintf(`{"date":"2024-03-%s","qty":%d}`, day, qty) }

func stepsJSON(points ...string) string { return metric("step_count", "count", points...) }

func appleFixture(t testing.TB) string { return contents(t, "export/testdata/export.xml") }

func TestImportingTwiceChangesNothing(t *testing.T) {
	s := newStore(t)
	if r := importText(t, s, appleFixture(t)); r.Changed != 3 || r.Metrics["steps"] != 3 || r.Metrics["workouts"] != 2 {
		t.Errorf("first report: %+v", r)
	}
	before := tree(t, s)
	if r := importText(t, s, appleFixture(t)); r.Changed != 0 || !maps.Equal(before, tree(t, s)) {
		t.Errorf("the second import changed files: %+v", r)
	}
}

func TestAnImportReplacesOnlyItsOwnMetrics(t *testing.T) {
	s := newStore(t)
	importText(t, s, metric("sleep_analysis", "hr", `{"date":"2024-03-02","totalSleep":8,"deep":2}`))
	importText(t, s, stepsJSON(on("02", 900)))
	importText(t, s, stepsJSON(on("01", 1), on("02", 800), on("03", 1)))
	wantDay(t, s, "02", "steps:800,sleep_hours:8,sleep_deep_hours:2")
	importText(t, s, metric("sleep_analysis", "hr", `{"date":"2024-03-02","totalSleep":8}`))
	wantDay(t, s, "02", "steps:800,sleep_hours:8,sleep_deep_hours:2")
	importText(t, s, metric("sleep_analysis", "hr", `{"date":"2024-03-01","totalSleep":1}`,
		`{"date":"2024-03-02","totalSleep":1}`, `{"date":"2024-03-03","totalSleep":1}`))
	wantDay(t, s, "02", "steps:800,sleep_hours:1")
}

func TestPartOfADayNeverReplacesMoreOfIt(t *testing.T) {
	day := func(steps, hrv int, workout string) string {
		return fmt.Sprintf(`{"data":{"metrics":[{"name":"step_count","units":"count","data":[%s]},
			{"name":"heart_rate_variability","units":"ms","data":[%s]}],
			"workouts":[{"name":"Run","start":"2024-03-02T%s:00Z","duration":1800}]}}`, on("02", steps), on("02", hrv), workout)
	}
	s := newStore(t)
	importText(t, s, day(5023, 50, "08:00"))
	importText(t, s, day(1200, 20, "18:00"))
	importText(t, s, day(1200, 20, "08:01"))
	importText(t, s, stepsJSON(on("02 20:00:00 +0000", 300), on("03", 10)))
	wantDay(t, s, "02", "steps:5023,hrv_ms:50,workouts:[{type:Run,start:2024-03-02T08:01:00Z,duration_minutes:30},"+
		"{type:Run,start:2024-03-02T18:00:00Z,duration_minutes:30}]")
}

func TestAnOldExportDoesNotShrinkTheDayItWasMadeOn(t *testing.T) {
	s := newStore(t)
	importText(t, s, stepsJSON(on("04", 9000)))
	importText(t, s, `<HealthData><ExportDate value="2024-03-04 09:00:00 +0000"/>
<Record type="HKQuantityTypeIdentifierStepCount" unit="count" value="50" startDate="2024-03-04 08:00:00 +0000"/>
<Record type="HKQuantityTypeIdentifierBodyMass" unit="kg" value="70" startDate="2024-03-04 08:00:00 +0000"/></HealthData>`)
	wantDay(t, s, "04", "steps:9000,weight_kg:70")
}

func TestAFailedImportLeavesTheHistoryAsItWas(t *testing.T) {
	s := newStore(t)
	importText(t, s, stepsJSON(on("02", 900)))
	before, xml, dir := tree(t, s), appleFixture(t), t.TempDir()
	put(t, dir, "mixed/good.json", stepsJSON(on("02", 1)))
	put(t, dir, "mixed/half.xml", xml[:len(xml)-20])
	put(t, dir, "other/package.json", "{}")
	put(t, dir, "units.json", metric("weight_body_mass", "kilos", on("02", 70)))
	put(t, dir, "none.xml", "<HealthData/>")
	for name, want := range map[string]string{
		"mixed": `"half.xml" in`, "mixed/half.xml": "cut short", "other": "holds no Apple Health export",
		"units.json": `unknown unit "kilos"`, "none.xml": "none of the supported metrics", "absent": "no such file",
	} {
		_, err := s.Import(t.Context(), filepath.Join(dir, name))
		wantError(t, err, want)
	}
	if !maps.Equal(before, tree(t, s)) {
		t.Error("files changed")
	}
}

func TestAFolderIsReadWithItsSubfoldersAndStrangersIgnored(t *testing.T) {
	s, dir := newStore(t), t.TempDir()
	put(t, dir, "apple_health_export/导出.xml", appleFixture(t))
	put(t, dir, "apple_health_export/export_cda.xml", "<ClinicalDocument>")
	put(t, dir, "apple_health_export/clinical-records/a.json", `{"resourceType":"Observation"}`)
	put(t, dir, ".partial.json", `{"data":{"metrics":[`)
	put(t, dir, "1/2/3/4/deep.JSON", stepsJSON(on("04", 12)))
	put(t, dir, "1/2/3/4/5/too-deep.json", stepsJSON(on("05", 12)))
	report, err := s.Import(t.Context(), dir)
	must(t, err)
	if report.First != "2024-03-01" || report.Last != "2024-03-04" {
		t.Errorf("report: %+v", report)
	}
}

func TestImportsAtOnceLoseNothing(t *testing.T) {
	s := newStore(t)
	var group sync.WaitGroup
	for _, content := range []string{stepsJSON(on("02", 5)), metric("flights_climbed", "count", on("02", 6)), metric("active_energy", "kcal", on("02", 7))} {
		path := put(t, t.TempDir(), "file", content)
		group.Go(func() {
			if _, err := s.Import(t.Context(), path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantDay(t, s, "02", "steps:5,flights_climbed:6,active_kcal:7")
}

func TestHistoryEndsAtTheNewestRealDay(t *testing.T) {
	s := newStore(t)
	importText(t, s, stepsJSON(on("01", 1), on("02", 2), on("03", 3), on("30", 4)))
	days, err := s.History(2)
	must(t, err)
	if len(days) != 2 || days[0].Date != "2024-03-02" || days[1].Date != "2024-03-03" {
		t.Errorf("got %+v", days)
	}
}

func TestVersion1FilesOpen(t *testing.T) {
	s := newStore(t)
	must(t, os.CopyFS(s.Workspace, os.DirFS("testdata/v1")))
	days, err := s.Recent()
	must(t, err)
	units, folder, err := s.Settings()
	must(t, err)
	if *days[0].Steps != 5321 || *days[0].Workouts[0].ActiveKcal != 245 || units != Imperial || folder != "/exports" {
		t.Errorf("got %+v, %s, %s", days, units, folder)
	}
}

func TestNewerOrDamagedFilesAreRefusedUntouched(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"health-history/2024-03-02.json", `{"version":2,"steps":"many"}`, "upgrade agentcli"},
		{"health-history/2024-02-01.json", `{"version":2}`, "upgrade agentcli"},
		{".health-sync/state.json", `{"version":2}`, "upgrade agentcli"},
		{"health-history/2024-03-02.json", `{"version":1,"mood":"good"}`, `"mood"`},
		{"health-history/2024-03-02.json", `{"vers`, "is damaged"},
	} {
		s := newStore(t)
		importText(t, s, stepsJSON(on("01", 1)))
		put(t, filepath.Join(s.Workspace, "personal"), c.name, c.content)
		before := tree(t, s)
		_, err := s.Import(t.Context(), "export/testdata/export.xml")
		wantError(t, err, c.want)
		if !maps.Equal(before, tree(t, s)) {
			t.Errorf("with %s, files changed", c.content)
		}
	}
}

func wantDashboard(t *testing.T, s *Store, lines ...string) {
	t.Helper()
	page := contents(t, s.DashboardPath())
	for _, line := range lines {
		if !strings.Contains(page, line) {
			t.Errorf("no %q in\n%s", line, page)
		}
	}
}

func TestTheDashboardShowsValuesTrendsAndAge(t *testing.T) {
	s := newStore(t)
	s.Now = func() time.Time { return time.Date(2024, 3, 15, 12, 0, 0, 0, time.UTC) }
	importText(t, s, stepsJSON(on("01", 1000), on("07", 3000), on("08", 4000), on("14", 7000), on("15", 10)))
	importText(t, s, metric("weight_body_mass", "kg", on("02", 100), on("10", 98)))
	importText(t, s, metric("walking_running_distance", "km", on("14", 10)))
	wantDashboard(t, s, "from 2024-03-15: today", "| 2024-03-14 | 7000 | 10 |  |",
		"| Steps | 10 | 2024-03-15 | 5500 | 2000 | up 3500 |", "| Weight | 98 kg | 2024-03-10 | 98 kg | 100 kg | down 2 kg |")

	must(t, s.SetUnits(t.Context(), Imperial))
	wantDashboard(t, s, "| Weight | 216.1 lb |", "| Walking and running | 6.21 mi |")
	wantDay(t, s, "10", "weight_kg:98")

	s.Now = func() time.Time { return time.Date(2024, 3, 25, 12, 0, 0, 0, time.UTC) }
	_, err := s.Sync(t.Context(), nil)
	must(t, err)
	wantDashboard(t, s, "As of 2024-03-25", "10 days old", "out of date")
}

func TestTextFromAFileStaysText(t *testing.T) {
	s := newStore(t)
	importText(t, s, `{"data":{"workouts":[{"name":"a|b\n# Go\u202e <i> ![x](http://e.x) `+strings.Repeat("z", 99)+`","start":"2024-03-02","duration":60}]}}`)
	wantDashboard(t, s, `| 2024-03-02 | a\|b \# Go &lt;i&gt; \!\[x\]\(http\://e\.x\) `+strings.Repeat("z", 30)+" | 1 |  |\n")
}

func TestTheWatchedFolderIsReadAsItChanges(t *testing.T) {
	s, dir := newStore(t), t.TempDir()
	must(t, s.Watch(t.Context(), dir))
	read := 0
	s.Progress = func(int64, int64) { read++ }
	syncFolder := func() error {
		_, err := s.Sync(t.Context(), nil)
		return err
	}
	stage := func(start, end string) string {
		return metric("sleep_analysis", "hr", `{"value":"Asleep","startDate":"2024-03-`+start+`:00 +0000","endDate":"2024-03-`+end+`:00 +0000"}`)
	}
	put(t, dir, "1.json", stepsJSON(on("01", 30)))
	put(t, dir, "sleep1.json", stage("01 22:00", "01 23:30"))
	put(t, dir, "sleep0.json", stage("01 01:00", "01 07:00"))
	must(t, syncFolder())

	whole := stepsJSON(on("01", 9000), on("02", 40))
	put(t, dir, "2.json", whole[:50])
	put(t, dir, "sleep2.json", stage("02 00:00", "02 06:00"))
	wantError(t, syncFolder(), "cut short")
	wantDay(t, s, "02", "sleep_hours:7.5")
	wantError(t, syncFolder(), `"2.json"`)

	put(t, dir, "2.json", whole)
	must(t, syncFolder())
	wantDay(t, s, "01", "steps:9000,sleep_hours:6")

	put(t, dir, "1.json", stepsJSON(on("01", 30))+"\n") // downloaded again
	must(t, syncFolder())
	wantDay(t, s, "01", "steps:9000,sleep_hours:6")

	read = 0
	must(t, syncFolder())
	if read > 0 {
		t.Error("unchanged files were read again")
	}
	must(t, os.RemoveAll(dir))
	wantError(t, syncFolder(), "agentcli health watch")
}
