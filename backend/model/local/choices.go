package local

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pbnjay/memory"

	"gander/backend/chat"
	"gander/backend/platform/download"
	"gander/backend/platform/sharedfile"
)

// A Download is a model that Gander can download. Each can call tools and see, and is under the Apache 2.0 licence.
type Download struct {
	Name string `json:"name"`
	// Grade says what to expect of it, from 1.
	Grade int   `json:"grade"`
	Bytes int64 `json:"bytes"`
	// Fits is set if it leaves memory for the user's other work.
	Fits bool `json:"fits"`
	// StepSeconds is about how long one step of a task would take here. It is 0 if nothing was measured.
	StepSeconds float64 `json:"stepSeconds"`
	// Suggested marks the most able one that fits and is quick enough, or else the smallest.
	Suggested bool `json:"suggested"`
	// Ollama is the model's name in Ollama's library.
	Ollama string `json:"ollama"`

	weightBytes, projectorBytes int64
}

const (
	// quantisationSuffix picks one of a repository's files: four bits a weight, the usual trade of size against skill.
	quantisationSuffix = "-q4_k_m.gguf"
	projectorName      = "mmproj-F16.gguf"
	// maxStepSeconds bounds the suggested model. With longer steps, an everyday task takes over five minutes.
	maxStepSeconds = 45
)

// Choices lists the models from the smallest, going by memory alone.
func Choices() []Download { return choicesFor(int64(memory.TotalMemory()), speed{}) }

func choicesFor(memory int64, measured speed) []Download {
	choices := []Download{
		{Name: "Qwen3.5-2B", Grade: 1, Ollama: "qwen3.5:2b", weightBytes: 1_280_835_840, projectorBytes: 668_227_264},
		{Name: "Qwen3.5-4B", Grade: 2, Ollama: "qwen3.5:4b", weightBytes: 2_740_937_888, projectorBytes: 672_423_616},
		{Name: "Qwen3.5-9B", Grade: 3, Ollama: "qwen3.5:9b", weightBytes: 5_680_522_464, projectorBytes: 918_166_080},
	}
	suggested := 0
	for i := range choices {
		choice := &choices[i]
		choice.Bytes = choice.weightBytes + choice.projectorBytes
		choice.Fits = choice.Bytes <= memory*2/5
		choice.StepSeconds = measured.stepSeconds(choice.weightBytes)
		if choice.Fits && choice.StepSeconds <= maxStepSeconds {
			suggested = i
		}
	}
	choices[suggested].Suggested = true
	return choices
}

// projectorOf returns where the file would be that lets a model see.
func projectorOf(file string) string {
	return strings.TrimSuffix(file, filepath.Ext(file)) + ".mmproj.gguf"
}

// Fetch downloads from Hugging Face what is not yet here of one of the choices, and returns the model's file.
func (r *Runner) Fetch(ctx context.Context, name string, progress func(done, total int64)) (string, error) {
	if !slices.ContainsFunc(Choices(), func(choice Download) bool { return choice.Name == name }) {
		return "", fmt.Errorf("there is no model %q to download", name)
	}
	path := filepath.Join(r.weights(), name+".gguf")
	unlock, err := sharedfile.Lock(ctx, path)
	if err != nil {
		return "", err
	}
	defer unlock()
	missing, err := r.missingFiles(ctx, name, path)
	if err != nil {
		return "", err
	}
	var fetched, total int64
	for _, file := range missing {
		total += file.MaxBytes
	}
	for _, file := range missing {
		if err := download.Fetch(ctx, r.http, file, func(done, _ int64) { progress(fetched+done, total) }); err != nil {
			return "", err
		}
		fetched += file.MaxBytes
	}
	return path, nil
}

// missingFiles returns what has to be downloaded. A model works without its projector, so only the weights must be
// found.
func (r *Runner) missingFiles(ctx context.Context, name, path string) ([]download.File, error) {
	hasWeights := Check(path) == nil
	hasProjector := exists(projectorOf(path))
	if hasWeights && hasProjector {
		return nil, nil
	}
	listed, err := r.list(ctx, "unsloth/"+name+"-GGUF")
	if err != nil && hasWeights {
		slog.Warn("a model's projector could not be looked for", "error", err)
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	var missing []download.File
	if !hasWeights {
		weights, isListed := listed[strings.ToLower(name+quantisationSuffix)]
		if !isListed {
			return nil, download.Failed(hubURL(), fmt.Errorf("%s is no longer offered", name+quantisationSuffix))
		}
		weights.Path = path
		missing = append(missing, weights)
	}
	if projector, isListed := listed[strings.ToLower(projectorName)]; isListed && !hasProjector {
		projector.Path = projectorOf(path)
		missing = append(missing, projector)
	}
	return missing, nil
}

// hubURL returns the address of Hugging Face, or of the mirror that the user has set.
func hubURL() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

// list returns a repository's large files with their sizes and checksums, by their names in lower case.
func (r *Runner) list(ctx context.Context, repository string) (map[string]download.File, error) {
	address := hubURL() + "/api/models/" + repository + "/tree/main"
	document, err := download.Read(ctx, r.http, address, 4<<20)
	if err != nil {
		return nil, err
	}
	var files []struct {
		Path string
		Size int64
		LFS  struct{ OID string }
	}
	if err := json.Unmarshal(document, &files); err != nil {
		return nil, download.Failed(address, err)
	}
	listed := map[string]download.File{}
	for _, file := range files {
		if file.LFS.OID != "" {
			url := hubURL() + "/" + repository + "/resolve/main/" + file.Path
			listed[strings.ToLower(file.Path)] = download.File{URL: url, SHA256: file.LFS.OID, MaxBytes: file.Size}
		}
	}
	return listed, nil
}

// Check fails for a file that holds no model.
func Check(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return chat.NewProblem("problem.modelFileGone", "path", path).Offer(chat.RemedyModel).Because(err)
	}
	defer file.Close()
	magic := make([]byte, 4)
	if _, err := io.ReadFull(file, magic); err != nil || string(magic) != "GGUF" || !filepath.IsAbs(path) {
		return chat.NewProblem("problem.notGGUF", "name", filepath.Base(path)).
			Because(cmp.Or(err, errors.New(`it does not begin with "GGUF"`)))
	}
	return nil
}
