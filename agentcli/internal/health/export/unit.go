package export

// A measure is what a unit measures. Each has one stored unit.
type measure uint8

const (
	count    measure = iota
	length           // km
	energy           // kcal
	duration         // minutes
	pulse            // beats a minute
	interval         // ms
	uptake           // mL/kg/min
	mass             // kg
	percent
)

// Exact by definition.
const (
	KgPerPound = 0.45359237
	KmPerMile  = 1.609344
	kJPerKcal  = 4.184
)

// Case matters: to HealthKit a "Cal" is a thousand "cal".
var units = []struct {
	measure measure
	factor  float64
	names   []string
}{
	{count, 1, []string{"count", "steps"}},
	{length, 1, []string{"km"}},
	{length, KmPerMile, []string{"mi"}},
	{length, 1e-3, []string{"m"}},
	{length, 1e-5, []string{"cm"}},
	{length, KmPerMile / 1760, []string{"yd"}},
	{length, KmPerMile / 5280, []string{"ft"}},
	{energy, 1, []string{"kcal", "Cal"}},
	{energy, 1e-3, []string{"cal"}},
	{energy, 1 / kJPerKcal, []string{"kJ"}},
	{energy, 1e-3 / kJPerKcal, []string{"J"}},
	{duration, 1, []string{"min"}},
	{duration, 60, []string{"hr", "h"}},
	{duration, 1.0 / 60, []string{"s", "sec"}},
	{pulse, 1, []string{"count/min", "bpm"}},
	{pulse, 60, []string{"count/s"}},
	{interval, 1, []string{"ms"}},
	{interval, 1000, []string{"s"}},
	{uptake, 1, []string{"mL/min·kg", "ml/(kg·min)", "mL/(kg·min)",
		"ml/(kg*min)", "mL/(kg*min)", "ml/kg/min", "mL/kg/min"}},
	{mass, 1, []string{"kg"}},
	{mass, 1e-3, []string{"g"}},
	{mass, KgPerPound, []string{"lb", "lbs"}},
	{mass, KgPerPound * 14, []string{"st"}},
	{mass, KgPerPound / 16, []string{"oz"}},
	{percent, 1, []string{"%"}},
}

// factor returns what turns a figure in the named unit into m's stored unit.
func (m measure) factor(unit string) (float64, bool) {
	for i := range units {
		if units[i].measure != m {
			continue
		}
		for _, name := range units[i].names {
			if name == unit {
				return units[i].factor, true
			}
		}
	}
	return 0, false
}
