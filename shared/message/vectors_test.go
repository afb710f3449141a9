package message

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"
)

// The app's tests read the same file: it must understand each check, and write each policy.
func TestTheVectorsLoseNothingOnTheWayThrough(t *testing.T) {
	data, err := os.ReadFile("testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var vectors struct{ Checks, Policies []map[string]any }
	if err := json.Unmarshal(data, &vectors); err != nil || len(vectors.Checks) == 0 || len(vectors.Policies) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	for _, vector := range vectors.Checks {
		wantRoundTrip(t, vector, new(Check))
	}
	for _, vector := range vectors.Policies {
		wantRoundTrip(t, vector, new(Policy))
	}
}

func wantRoundTrip(t *testing.T, vector map[string]any, into Message) {
	t.Helper()
	if vector["type"] != into.MessageType() {
		t.Errorf("type %v, want %s", vector["type"], into.MessageType())
	}
	delete(vector, "type")
	data, _ := json.Marshal(vector)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	written, _ := json.Marshal(into)
	var again map[string]any
	if err := json.Unmarshal(written, &again); err != nil || !reflect.DeepEqual(again, vector) {
		t.Errorf("read\n%s\nand wrote\n%s", data, written)
	}
}
