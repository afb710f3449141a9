package export

import (
	"slices"
	"strings"
)

// stageNames has Apple's identifiers first, and then the words of Health Auto
// Export, which follows the phone's language. They are in lower case, without
// spaces or hyphens. A line holds one family of languages.
//
//nolint:misspell // These are not English.
var stageNames = [...]struct {
	stage stage
	names string
}{
	{light, `asleepcore core light
		kern kernschlaf leicht leichtschlaf kernslaap licht kärna kärnsömn kerne kjerne
		essentiel principal lent sommeillent léger sommeilléger noyau cœur
		núcleo esencial ligero básico essencial central leve principale nucleo leggero
		podstawowy базовый основной 核心 核心睡眠 コア コア睡眠 코어 코어수면 핵심`},
	{deep, `asleepdeep deep
		tief tiefschlaf diep diepeslaap djup djupsömn dyb dyp
		profond sommeilprofond profundo sueñoprofundo sonoprofundo profondo sonnoprofondo
		głęboki глубокий 深度 深度睡眠 深層 深層睡眠 深い 深い睡眠 깊은 깊은수면 깊음`},
	{rem, `asleeprem rem
		remschlaf remslaap remsömn remsøvn paradoxal sommeilparadoxal mor sueñorem sonorem sonnorem
		быстрый 快速动眼 快速动眼期 快速动眼睡眠 快速眼动 快速眼动睡眠 快速動眼 快速動眼期 レム レム睡眠 렘 렘수면 rem수면`},
	{unstaged, `asleep asleepunspecified unspecified
		schlaf schlafend schlafen schlafzeit nichtspezifiziert slaap slapend inslaap sover sömn søvn
		endormi endormie sommeil nonspécifié dormido durmiendo sueño sinespecificar dormindo adormir adormecido
		nãoespecificado sonno addormentato nonspecificato
		sen сон 睡眠 睡眠时间 睡眠時間 入睡 已入睡 睡着 未指定 睡眠中 수면 수면중`},
	{awake, `awake
		wach wakker vaken vågen våken éveil éveillé éveillée réveillé despierto vigilia acordado sveglio veglia
		czuwanie бодрствование 清醒 清醒时间 清醒時間 覚醒 깨어있음 비수면`},
	{inBed, `inbed
		imbett isängen isengen aulit enlacama encama nacama aletto
		włóżku впостели 卧床 卧床时间 臥床 在床上 就寝 就寝中 就寝時間 취침 취침시간`},
}

// stageNamed returns unknown for a name that is not listed.
func stageNamed(name string) stage {
	name = strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(name), "-", "")), "")
	for _, s := range stageNames {
		if strings.Contains(s.names, name) && slices.Contains(strings.Fields(s.names), name) {
			return s.stage
		}
	}
	return unknown
}
