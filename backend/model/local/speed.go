package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/pbnjay/memory"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

const (
	// A usual step of a task reads and writes about this many tokens.
	stepReads  = 1000
	stepWrites = 200
	// graphicsReserve is what the window and llama.cpp's own margin take of a graphics chip's memory.
	graphicsReserve = 2 << 30
)

// listedDevice matches a graphics chip in the output of "llama-server --list-devices".
// Other devices list no memory, so they do not match.
var listedDevice = regexp.MustCompile(`\(\d+ MiB, (\d+) MiB free\)`)

// A speed is what was measured on this computer. The zero speed knows nothing.
type speed struct {
	// Processor and Graphics are the seconds that a step takes for each gigabyte of weights, or 0 if the run failed.
	Processor float64 `json:"processor"`
	Graphics  float64 `json:"graphics"`
	// GraphicsBytes is the free memory of the largest graphics chip, or 0 if there is none.
	GraphicsBytes int64 `json:"graphics_bytes"`
}

// prefersProcessor reports whether the graphics chip has failed or is the slower, as that of many an older laptop is.
func (s speed) prefersProcessor() bool {
	return s.GraphicsBytes > 0 && s.Processor > 0 && (s.Graphics == 0 || s.Graphics > s.Processor)
}

// stepSeconds estimates a step of a model. The layers that the graphics chip has no room for run on the processor.
func (s speed) stepSeconds(weightBytes int64) float64 {
	var onGraphics int64
	if !s.prefersProcessor() {
		onGraphics = min(weightBytes, max(0, s.GraphicsBytes-graphicsReserve))
	}
	return (float64(onGraphics)*s.Graphics + float64(weightBytes-onGraphics)*s.Processor) / 1e9
}

func (r *Runner) speedFile() string { return filepath.Join(r.folder, "speed.json") }

// speed returns what was last measured.
func (r *Runner) speed() (measured speed) {
	// A file that is missing or unreadable fails to decode below, which means that nothing was measured.
	content, _ := os.ReadFile(r.speedFile())
	if json.Unmarshal(content, &measured) != nil {
		return speed{}
	}
	return measured
}

// Measure times llama.cpp on a few layers of a made-up model, and returns [Choices] with how fast each would be.
// It fails if that shows why no model can run here. After any other trouble the choices go by memory alone.
func (r *Runner) Measure(ctx context.Context) ([]Download, error) {
	if err := r.takeTurn(ctx); err != nil {
		return nil, err
	}
	defer r.endTurn()
	r.unload()
	measured, err := r.measure(ctx)
	_, isProblem := errors.AsType[*chat.Problem](err)
	if isProblem && !chat.IsProblem(err, "problem.llamaFailed") {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		slog.Warn("this computer's speed was not measured", "error", err)
	}
	return choicesFor(int64(memory.TotalMemory()), measured), nil
}

func (r *Runner) measure(ctx context.Context) (measured speed, err error) {
	server, err := r.locate(ctx)
	if err != nil {
		return speed{}, err
	}
	bench, err := server.beside("llama-bench")
	if err != nil {
		return speed{}, err
	}
	if err := os.MkdirAll(r.folder, 0o700); err != nil {
		return speed{}, err
	}
	probe := filepath.Join(r.folder, "probe.gguf")
	defer os.Remove(probe)
	probeBytes, err := writeProbe(probe)
	if err != nil {
		return speed{}, err
	}
	args := []string{"--model", probe, "--n-prompt", "128", "--n-gen", "16", "--repetitions", "2", "--output", "json"}
	report, err := bench.runOnProcessor(ctx, append(args, "--device", "none")...)
	if err != nil {
		return speed{}, err
	}
	measured.Processor, err = secondsPerGigabyte(report, probeBytes)
	if err != nil {
		return speed{}, err
	}
	measured.GraphicsBytes = graphicsMemory(ctx, server)
	if measured.GraphicsBytes > 0 {
		report, err = bench.run(ctx, args...)
		if err == nil {
			measured.Graphics, err = secondsPerGigabyte(report, probeBytes)
		}
		slog.Info("the graphics chip was tried", "speed", measured, "error", err)
	}
	if ctx.Err() != nil {
		return speed{}, ctx.Err()
	}
	// The fields are finite numbers, so encoding them cannot fail.
	content, _ := json.Marshal(measured)
	return measured, disk.Replace(r.speedFile(), content)
}

func graphicsMemory(ctx context.Context, server program) (bytes int64) {
	// If a driver crashes the program, the list is empty and no chip is used.
	list, _ := server.run(ctx, "--list-devices")
	for _, device := range listedDevice.FindAllStringSubmatch(list, -1) {
		// The pattern matches only digits.
		mebibytes, _ := strconv.ParseInt(device[1], 10, 64)
		bytes = max(bytes, mebibytes<<20)
	}
	return bytes
}

// secondsPerGigabyte reads llama-bench's report, which has one test of reading and one of writing.
func secondsPerGigabyte(report string, probeBytes int64) (float64, error) {
	var tests []struct {
		Written   int     `json:"n_gen"`
		PerSecond float64 `json:"avg_ts"`
	}
	if err := json.Unmarshal([]byte(report), &tests); err != nil {
		return 0, err
	}
	var reading, writing float64
	for _, test := range tests {
		if test.Written > 0 {
			writing = test.PerSecond
		} else {
			reading = test.PerSecond
		}
	}
	if reading <= 0 || writing <= 0 {
		return 0, fmt.Errorf("llama-bench has reported no speed: %s", report)
	}
	return (stepReads/reading + stepWrites/writing) * 1e9 / float64(probeBytes), nil
}
