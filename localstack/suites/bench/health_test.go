//go:build bench

package bench

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A healthExport is a generated export.zip that ends yesterday.
type healthExport struct {
	path string
	// steps is what each day must come to.
	steps map[string]float64
}

// healthDayBytes is a little under the size of a generated day.
const healthDayBytes = 385_000

// generateHealthExport writes at least size bytes of XML. Four records in five
// are of a supported metric, which is a harder mix than a real export's.
func generateHealthExport(t *testing.T, size int) healthExport {
	t.Helper()
	export := healthExport{filepath.Join(t.TempDir(), "export.zip"), map[string]float64{}}
	file, err := os.Create(export.path)
	harness.Must(t, err)
	defer file.Close()
	archive := zip.NewWriter(file)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	entry, err := archive.Create("apple_health_export/export.xml")
	harness.Must(t, err)
	out, random, written := bufio.NewWriterSize(entry, 1<<20), rand.New(rand.NewPCG(1, 2)), 0
	record := func(kind, unit, device string, start time.Time, length time.Duration, value any) {
		const layout = "2006-01-02 15:04:05 -0700"
		end := start.Add(length).Format(layout)
		n, _ := fmt.Fprintf(out, ` <Record type="HK%s" sourceName="Sam’s %s" sourceVersion="10.3" device="&lt;&lt;HKDevice: 0x%x&gt;, `+
			`name:%[2]s, manufacturer:Apple Inc., model:%[2]s, hardware:%[2]s6,1, software:10.3&gt;" unit="%[4]s" `+
			`creationDate="%[6]s" startDate="%[5]s" endDate="%[6]s" value="%[7]v"/>`+"\n",
			kind, device, 0x280000000+random.IntN(1<<20), unit, start.Format(layout), end, value)
		written += n
	}
	const quantity = "QuantityTypeIdentifier"
	now := time.Now()
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.FixedZone("", -8*60*60))
	fmt.Fprintln(out, `<?xml version="1.0" encoding="UTF-8"?>`+"\n"+`<HealthData locale="en_US">`)
	for ago := size / healthDayBytes; ago > 0; ago-- {
		day := today.AddDate(0, 0, -ago)
		for slot := range 100 {
			at := day.Add(7*time.Hour + time.Duration(slot*540+random.IntN(60))*time.Second)
			// The iPhone walks along with the Watch, so only the Watch's steps count.
			steps := 1 + random.IntN(200)
			export.steps[day.Format(time.DateOnly)] += float64(steps)
			record(quantity+"StepCount", "count", "Watch", at, 8*time.Minute, steps)
			record(quantity+"StepCount", "count", "iPhone", at.Add(time.Minute), 5*time.Minute, 1+random.IntN(200))
			record(quantity+"DistanceWalkingRunning", "mi", "Watch", at, 8*time.Minute, float32(random.IntN(1e5))/1e6)
			for minute := range 5 {
				record(quantity+"ActiveEnergyBurned", "Cal", "Watch", at.Add(time.Duration(minute)*time.Minute), time.Minute, float32(random.IntN(2000))/1000)
			}
			record(quantity+"HeartRate", "count/min", "Watch", at, 0, 60+random.IntN(60))
			record(quantity+"BasalEnergyBurned", "Cal", "Watch", at, 8*time.Minute, 9)
		}
		for slot := range 24 {
			stage := "HKCategoryValueSleepAnalysisAsleep" + []string{"Core", "Deep", "REM"}[slot%3]
			record("CategoryTypeIdentifierSleepAnalysis", "", "Watch", day.Add(time.Duration(slot-3)*20*time.Minute), 20*time.Minute, stage)
		}
	}
	fmt.Fprintln(out, "</HealthData>")
	harness.Must(t, out.Flush())
	harness.Must(t, archive.Close())
	if written < size {
		t.Fatalf("generated only %d bytes", written)
	}
	return export
}

// check fails unless the agent holds that many days, each with the right figures.
func (e healthExport) check(t *testing.T, agent *harness.Agent, days int) {
	t.Helper()
	var history []message.HealthSnapshot
	harness.Must(t, json.Unmarshal([]byte(agent.Run("health", "history", "--json", "--days", "99999").Want(0).Stdout), &history))
	if len(history) != days {
		t.Fatalf("the history has %d days, want %d", len(history), days)
	}
	for _, day := range history {
		if *day.Steps != e.steps[day.Date] || *day.SleepHours != 8 {
			t.Fatalf("%s has %v steps and %v h of sleep, want %v and 8", day.Date, *day.Steps, *day.SleepHours, e.steps[day.Date])
		}
	}
}

func TestHealthImport(t *testing.T) {
	measure := func(size int) (seconds, megabytes float64) {
		export, agent := generateHealthExport(t, size), harness.NewAgent(t)
		cmd := agent.Exec(harness.Bin(t, "agentcli"), "health", "import", export.path)
		cmd.Env = append(cmd.Env, "GOMAXPROCS=1")
		start := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		seconds = time.Since(start).Seconds()
		t.Logf("%d MB took %v of CPU", size/1e6, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		export.check(t, agent, len(export.steps))
		peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		if runtime.GOOS != "darwin" {
			peak *= 1024
		}
		return seconds, peak / 1e6
	}
	tenth, _ := measure(1e8)
	whole, megabytes := measure(1e9)
	harness.Figure(t, "health import of a 1 GB export, on one core", whole, "s", harness.AtMost(30))
	harness.Figure(t, "health import of a 1 GB export, peak memory", megabytes, "MB", harness.AtMost(150))
	harness.Figure(t, "health import time, 1 GB over 100 MB (10 is linear)", whole/tenth, "times", harness.AtMost(13))
}
