package server

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"agent/generated/dominoesv1"
)

const (
	// Keeps a full batch of errors within gRPC's 4 MiB.
	maxErrorBytes = 900
	maxPrinted    = 10
	maxFrames     = 32
)

// A panicError is a panic, and the calls that led to it.
type panicError struct {
	value any
	trace string
}

// newPanicError is for the deferred function that recovered the value, while the stack still shows its cause.
func newPanicError(value any) panicError {
	counters := make([]uintptr, maxFrames)
	// Leaves out runtime.Callers, this function and the deferred one.
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	var trace strings.Builder
	for frame, more := frames.Next(); more && !strings.HasPrefix(frame.Function, "agent/server."); frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&trace, "\n    at %s (%s:%d)", frame.Function, frame.File, frame.Line)
		}
	}
	return panicError{value, trace.String()}
}

func (p panicError) Error() string {
	return fmt.Sprintf("panic: %v%s", p.value, p.trace)
}

// A failureLog prints the first failure from each place in the code, with its observation.
type failureLog struct {
	places []string
}

func (l *failureLog) print(err error, message *dominoesv1.Observation) {
	place := err.Error()
	if panicked := (panicError{}); errors.As(err, &panicked) {
		place = panicked.trace
	}
	if len(l.places) == maxPrinted || slices.Contains(l.places, place) {
		return
	}
	l.places = append(l.places, place)
	muted := "Repeats of this error"
	if len(l.places) == maxPrinted {
		muted = "Further errors"
	}
	json := protojson.MarshalOptions{UseProtoNames: true}.Format(message)
	fmt.Fprintf(os.Stderr, "%v\nCaused by {\"observations\":[%s]}\n%s are not printed.\n", err, json, muted)
}

// shorten keeps the start and the end, since the cause may be at either.
func shorten(text string) string {
	if half := maxErrorBytes/2 - 3; len(text) > maxErrorBytes {
		text = text[:half] + " ... " + text[len(text)-half:]
	}
	// One byte that is not UTF-8 would fail the whole batch.
	return strings.ToValidUTF8(text, "")
}
