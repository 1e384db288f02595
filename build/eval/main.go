// Command eval gives an agent twenty everyday tasks, each in a scratch folder, and checks what comes of them.
// The agent is any program that takes the flags of "gander run", with the model that its own settings or variables name.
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
	flag.StringVar(
		&o.out,
		"out",
		time.Now().Format("build/bin/eval/2006-01-02-150405"),
		"where the transcripts and the report go",
	)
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

func (o options) run() (err error) {
	o.agent, err = exec.LookPath(o.agent)
	if err == nil {
		o.agent, err = filepath.Abs(o.agent)
	}
	if err = cmp.Or(err, os.MkdirAll(o.out, 0o777)); err != nil {
		return err
	}
	var results []Result
	var sum Result
	passes := 0
	for _, task := range tasks() {
		if !strings.HasPrefix(task.Name, o.only) {
			continue
		}
		result, err := o.try(task)
		if err != nil {
			return err
		} else if result.Passed {
			passes++
		}
		results = append(results, result)
		sum.Steps = sum.Steps + result.Steps
		sum.Input = sum.Input + result.Input
		sum.Output = sum.Output + result.Output
		fmt.Printf(
			"%-16s passed %-5v steps %2d  tokens %6d  %3d s  %s\n",
			task.Name,
			result.Passed,
			result.Steps,
			result.Input+result.Output,
			result.Seconds,
			result.Error,
		)
	}
	cost := "unknown"
	if o.priceIn >= 0 && o.priceOut >= 0 {
		cost = fmt.Sprintf("$%.4f", (float64(sum.Input)*o.priceIn+float64(sum.Output)*o.priceOut)/1e6)
	}
	summary := fmt.Sprintf(
		"%d of %d passed; %d steps; %d tokens read and %d written; cost %s",
		passes,
		len(results),
		sum.Steps,
		sum.Input,
		sum.Output,
		cost,
	)
	fmt.Printf("%s\nThe transcripts are in %s\n", summary, o.out)
	return o.keep(
		"report.json",
		map[string]any{"agent": filepath.Base(o.agent), "summary": summary, "results": results},
	)
}

func (o options) keep(name string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	return cmp.Or(err, os.WriteFile(filepath.Join(o.out, name), data, 0o666))
}

// try fails only if the task could not be set up or its result not kept.
func (o options) try(task Task) (Result, error) {
	// Each has the same path, so that a server's prompt cache serves an agent that names it early.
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
	command := exec.CommandContext(
		ctx,
		o.agent,
		"run",
		"-t",
		task.Prompt,
		"--no-session",
		"--quiet",
		"--output-format",
		"json",
		"--max-turns",
		strconv.Itoa(o.turns),
	)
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
	result.Passed = task.Passes(Outcome{after, result.Answer})
	return result, o.keep(task.Name+".json", map[string]any{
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
	_ = fs.WalkDir(
		os.DirFS(folder),
		".",
		func(name string, entry fs.DirEntry, err error) error { // what cannot be read is missing
			if err == nil && entry.Type().IsRegular() {
				data, _ := os.ReadFile(filepath.Join(folder, name))
				files[name] = string(data)
			}
			return nil
		},
	)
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
	_ = json.Unmarshal(printed[max(bytes.Index(printed, []byte("\n{")), 0):], &transcript) // then it has said nothing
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
