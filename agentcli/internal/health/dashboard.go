package health

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
)

// Units is the system in which figures are shown. The zero value is metric.
type Units string

// The systems of units.
const (
	Metric   Units = "metric"
	Imperial Units = "imperial"
)

const (
	// RecentDays is the length of the dashboard's daily table.
	RecentDays = 14
	// lookBackDays is how far back a metric's latest value is sought.
	lookBackDays = 366
	week         = 7
	staleDays    = 3
)

// ErrNoData means that nothing has been imported yet.
var ErrNoData = errors.New("there is no health data yet; " +
	"share some from the app's Health screen and run `agentcli health sync`, " +
	"or run `agentcli health import PATH`")

// Recent returns the snapshots in which the latest values are sought, or ErrNoData.
func (s *Store) Recent() ([]export.Snapshot, error) {
	days, err := s.History(lookBackDays)
	if err == nil && len(days) == 0 {
		err = ErrNoData
	}
	return days, err
}

func (s *Store) refreshDashboard(units Units) error {
	days, err := s.Recent()
	if errors.Is(err, ErrNoData) {
		return nil
	}
	if err != nil {
		return err
	}
	first := len(days)
	for first > 0 && daysBetween(days[first-1].Date, days[len(days)-1].Date) < RecentDays {
		first--
	}
	page := "# Health\n\n" + s.Summary(days, units) + "\n" + Daily(days[first:], units) +
		"\n`agentcli health` rewrites this page from `health-history/`. An empty cell was not measured.\n"
	return writeIfChanged(s.DashboardPath(), []byte(page))
}

// Summary is Markdown for the data's age, and each metric's latest value and
// trend. days is oldest first, and not empty.
func (s *Store) Summary(days []export.Snapshot, units Units) string {
	newest := days[len(days)-1].Date
	rows := [][]string{{"Metric", "Latest", "Measured", "7-day average", "Previous 7 days", "Trend"}}
	for _, m := range export.Metrics {
		date, latest, ok := latestOf(days, m)
		if !ok {
			continue
		}
		// A total is still growing on the day itself, which would drag its average down.
		end := newest
		if m.Kind == export.Total && newest >= s.today() {
			end = addDays(newest, -1)
		}
		recent, earlier := weekMean(days, m, end), weekMean(days, m, addDays(end, -week))
		c := newColumn(m, units)
		rows = append(rows, []string{m.Label, c.withUnit(&latest), date,
			c.withUnit(recent), c.withUnit(earlier), c.trend(earlier, recent)})
	}
	return s.Age(days) + section("Latest", rows)
}

// Age is Markdown that says how old the last of days is.
func (s *Store) Age(days []export.Snapshot) string {
	newest := days[len(days)-1].Date
	age := daysBetween(newest, s.today())
	text := fmt.Sprintf("As of %s, the newest data is from %s: %s.\n", s.today(), newest, describeAge(age))
	if age >= staleDays {
		text += "**It is out of date.** Do not take it for the owner's present state.\n"
	}
	return text
}

func describeAge(days int) string {
	switch {
	case days < 0:
		return "ahead of this machine's date"
	case days == 0:
		return "today, so its totals may still grow"
	case days == 1:
		return "1 day old"
	}
	return fmt.Sprintf("%d days old", days)
}

func latestOf(days []export.Snapshot, m export.Metric) (date string, value float64, ok bool) {
	for i := len(days) - 1; i >= 0; i-- {
		if v := *m.Field(&days[i]); v != nil {
			return days[i].Date, *v, true
		}
	}
	return "", 0, false
}

// weekMean averages the measured days of the week that ends on a date.
func weekMean(days []export.Snapshot, m export.Metric, end string) *float64 {
	var sum, n float64
	start := addDays(end, 1-week)
	for i := range days {
		if v := *m.Field(&days[i]); v != nil && start <= days[i].Date && days[i].Date <= end {
			sum, n = sum+*v, n+1
		}
	}
	if n == 0 {
		return nil
	}
	return new(sum / n)
}

// Daily is Markdown for each of days and their workouts, newest first.
func Daily(days []export.Snapshot, units Units) string {
	head := []string{"Date"}
	var columns []column
	for _, m := range export.Metrics {
		if _, _, measured := latestOf(days, m); measured {
			c := newColumn(m, units)
			head, columns = append(head, c.heading()), append(columns, c)
		}
	}
	rows, workouts := [][]string{head}, [][]string{{"Date", "Workout", "Duration (min)", "Active energy (kcal)"}}
	whole := column{factor: 1}
	for i := len(days) - 1; i >= 0; i-- {
		row := []string{days[i].Date}
		for _, c := range columns {
			row = append(row, c.number(*c.Field(&days[i])))
		}
		if len(columns) > 0 {
			rows = append(rows, row)
		}
		for _, w := range days[i].Workouts {
			workouts = append(workouts, []string{days[i].Date, plainText(w.Type),
				whole.number(&w.DurationMinutes), whole.number(w.ActiveKcal)})
		}
	}
	return strings.TrimPrefix(section("By day", rows)+section("Workouts", workouts), "\n")
}

// section is a heading and a table, or nothing if the table has only its head.
func section(title string, rows [][]string) string {
	if len(rows) < 2 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n## %s\n\n", title)
	for i, row := range rows {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return out.String()
}

// plainText keeps a name from becoming markup, a link or another cell.
func plainText(text string) string {
	var out strings.Builder
	for _, c := range text {
		switch {
		case !unicode.IsPrint(c):
			out.WriteByte(' ')
		case c == '<':
			out.WriteString("&lt;")
		case c == '>':
			out.WriteString("&gt;")
		case strings.ContainsRune("\\`*_[]()|#!~&$:.@", c):
			out.WriteString(`\` + string(c))
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// A column is a metric as it is shown.
type column struct {
	export.Metric
	factor float64
}

func newColumn(m export.Metric, units Units) column {
	c := column{m, 1}
	c.Decimals = min(c.Decimals, 2)
	switch {
	case units == Imperial && m.Unit == "kg":
		c.Unit, c.factor, c.Decimals = "lb", 1/export.KgPerPound, 1
	case units == Imperial && m.Unit == "km":
		c.Unit, c.factor = "mi", 1/export.KmPerMile
	}
	return c
}

func (c column) heading() string {
	if c.Unit == "" {
		return c.Label
	}
	return c.Label + " (" + c.Unit + ")"
}

func (c column) number(v *float64) string {
	if v == nil {
		return ""
	}
	scale := math.Pow10(c.Decimals)
	return strconv.FormatFloat(math.Round(*v*c.factor*scale)/scale, 'f', -1, 64)
}

func (c column) withUnit(v *float64) string {
	if v == nil {
		return ""
	}
	return strings.TrimSpace(c.number(v) + " " + c.Unit)
}

func (c column) trend(from, to *float64) string {
	if from == nil || to == nil {
		return ""
	}
	change := math.Abs(*to - *from)
	switch {
	case c.number(&change) == "0":
		return "steady"
	case *to > *from:
		return "up " + c.withUnit(&change)
	}
	return "down " + c.withUnit(&change)
}
