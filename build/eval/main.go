// Command eval gives an agent twenty everyday tasks, each in a scratch folder, and checks what comes of them.
// The agent is any program that takes the flags of "gander run",
// with the model that its own settings or variables name.
package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

type options struct {
	agent, out, only  string
	turns             int
	limit             time.Duration
	priceIn, priceOut float64
}

// A Result is how one task went.
type Result struct {
	Task    string `json:"task"`
	Passed  bool   `json:"passed"`
	Steps   int    `json:"steps"`
	Input   int    `json:"inputTokens"`
	Output  int    `json:"outputTokens"`
	Seconds int    `json:"seconds"`
	Answer  string `json:"answer"`
	Error   string `json:"error,omitzero"`
}

func main() {
	var o options
	flag.StringVar(&o.agent, "agent", "build/bin/gander-cli", "the program")
	defaultOut := time.Now().Format("build/bin/eval/2006-01-02-150405")
	flag.StringVar(&o.out, "out", defaultOut, "where the transcripts and the report go")
	flag.StringVar(&o.only, "only", "", "run the tasks whose names begin so")
	flag.IntVar(&o.turns, "turns", 12, "how often the model may be asked in a task")
	flag.DurationVar(&o.limit, "limit", 5*time.Minute, "the time for a task")
	flag.Float64Var(&o.priceIn, "price-in", -1, "dollars for a million tokens read")
	flag.Float64Var(&o.priceOut, "price-out", -1, "dollars for a million tokens written")
	flag.Parse()
	if err := o.run(); err != nil {
		log.Fatal(err)
	}
}

func (o options) run() error {
	agent, err := exec.LookPath(o.agent)
	if err != nil {
		return err
	}
	// The path is made absolute, since each task runs in a folder of its own.
	o.agent, err = filepath.Abs(agent)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(o.out, 0o777); err != nil {
		return err
	}
	var results []Result
	for _, task := range tasks() {
		if !strings.HasPrefix(task.Name, o.only) {
			continue
		}
		result, err := o.try(task)
		if err != nil {
			return err
		}
		results = append(results, result)
		fmt.Printf("%-16s passed %-5v steps %2d  tokens %6d  %3d s  %s\n",
			task.Name, result.Passed, result.Steps, result.Input+result.Output, result.Seconds, result.Error)
	}
	summary := o.summarise(results)
	fmt.Printf("%s\nThe transcripts are in %s\n", summary, o.out)
	report := map[string]any{"agent": filepath.Base(o.agent), "summary": summary, "results": results}
	return o.saveJSON("report.json", report)
}

func (o options) summarise(results []Result) string {
	var sum Result
	passes := 0
	for _, result := range results {
		if result.Passed {
			passes++
		}
		sum.Steps += result.Steps
		sum.Input += result.Input
		sum.Output += result.Output
	}
	cost := "unknown"
	if o.priceIn >= 0 && o.priceOut >= 0 {
		cost = fmt.Sprintf("$%.4f", (float64(sum.Input)*o.priceIn+float64(sum.Output)*o.priceOut)/1e6)
	}
	return fmt.Sprintf("%d of %d passed; %d steps; %d tokens read and %d written; cost %s",
		passes, len(results), sum.Steps, sum.Input, sum.Output, cost)
}

func (o options) saveJSON(name string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.out, name), data, 0o666)
}

// try runs one task. It fails only if the task could not be set up or its result not saved.
func (o options) try(task Task) (Result, error) {
	// Each task has the same path, so that a server's prompt cache serves an agent that names it early.
	folder := filepath.Join(os.TempDir(), "eval-"+strconv.Itoa(os.Getpid()))
	if err := os.Mkdir(folder, 0o700); err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	for name, text := range task.Before {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			return Result{}, err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), o.limit)
	defer cancel()
	command := exec.CommandContext(ctx, o.agent, "run", "-t", task.Prompt,
		"--no-session", "--quiet", "--output-format", "json", "--max-turns", strconv.Itoa(o.turns))
	var stderr strings.Builder
	command.Dir = folder
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	command.Env = append(os.Environ(), "GANDER_MODE=auto", "GOOSE_MODE=auto")
	began := time.Now()
	printed, err := command.Output()
	result := Result{Task: task.Name, Seconds: int(time.Since(began).Seconds())}
	result.read(printed)
	if err != nil {
		result.Error = cmp.Or(ctx.Err(), err).Error()
	}
	after := filesIn(folder)
	result.Passed = task.Passes(Outcome{Files: after, Answer: result.Answer})
	return result, o.saveJSON(task.Name+".json", map[string]any{
		"prompt":     task.Prompt,
		"before":     task.Before,
		"wanted":     task.After,
		"says":       task.Says,
		"after":      after,
		"result":     result,
		"transcript": string(printed),
		"stderr":     stderr.String(),
	})
}

func filesIn(folder string) Files {
	files := Files{}
	// The walk never fails: a file that cannot be read counts as missing or empty, and so fails its task.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(filepath.Join(folder, name))
			files[name] = string(data)
		}
		return nil
	})
	return files
}

// read takes the counts and the last words from what an agent has printed, which may begin with a banner.
func (r *Result) read(printed []byte) {
	var transcript struct {
		Messages []struct {
			Role    string
			Content []struct{ Type, Text string }
		}
		Metadata struct {
			Input  int `json:"input_tokens"`
			Output int `json:"output_tokens"`
		}
	}
	printed = append([]byte("\n"), printed...)
	start := max(bytes.Index(printed, []byte("\n{")), 0)
	// An agent whose output cannot be parsed counts as having said nothing.
	_ = json.Unmarshal(printed[start:], &transcript)
	r.Input = transcript.Metadata.Input
	r.Output = transcript.Metadata.Output
	for _, message := range transcript.Messages {
		for _, part := range message.Content {
			if part.Type == "toolRequest" {
				r.Steps++
			} else if part.Type == "text" && message.Role == "assistant" {
				r.Answer = part.Text
			}
		}
	}
}
