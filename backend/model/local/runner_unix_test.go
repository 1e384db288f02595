//go:build unix

package local

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/platform/runtimes"
	"gander/backend/testkit"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "--jinja") {
		standIn()
	}
	testkit.Main(m)
}

// standIn is llama-server. It answers with its process id and how it was started, and fails as its model's file says.
func standIn() {
	flag := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	content, _ := os.ReadFile(flag("--model"))
	weights := string(content)
	onGraphics := flag("--device") != "none" || os.Getenv("VK_LOADER_DRIVERS_DISABLE") != "*"
	switch {
	case weights == "GGUF too large", weights == "GGUF too large for the chip" && onGraphics:
		fmt.Println("failed to allocate")
		os.Exit(1)
	case weights == "GGUF too new":
		fmt.Println("error loading model architecture: unknown model architecture: 'next'")
		os.Exit(1)
	}
	panic(
		http.ListenAndServe(
			flag("--host")+":"+flag("--port"),
			http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				key := os.Getenv("LLAMA_API_KEY")
				switch {
				case key == "" || r.Header.Get("Authorization") != "Bearer "+key:
					w.WriteHeader(http.StatusUnauthorized)
				case r.Method != http.MethodPost:
				case weights == "GGUF crashes", weights == "GGUF crashes the chip" && onGraphics:
					os.Exit(1)
				case weights == "GGUF loses the chip" && onGraphics:
					http.Error(
						w,
						`{"error":{"message":"vk::Queue::submit: ErrorDeviceLost"}}`,
						http.StatusInternalServerError,
					)
					return
				}
				fmt.Fprintf(
					w,
					`{"choices":[{"message":{"content":"%d %s build=%s cache=%s checkpoints=%s"}}]}`,
					os.Getpid(),
					strings.Join(
						os.Args[1:],
						" ",
					),
					os.Getenv("BUILD"),
					os.Getenv("LLAMA_ARG_CACHE_RAM"),
					os.Getenv("LLAMA_ARG_CTX_CHECKPOINTS"),
				)
			}),
		),
	)
}

// makers is a mock of Hugging Face and of llama.cpp's release.
type makers struct {
	weights string
	// plain and vulkan are what each build's server does first, in the shell's language.
	plain, vulkan string
	// bench is the script of llama-bench, if the builds have one.
	bench string
}

func (m makers) archive(t *testing.T, build, first string) string {
	scripts := map[string]string{"llama-server": fmt.Sprintf(`%s
		case $1 in
		--version) exit;;
		--list-devices) echo '  Vulkan0: A chip (9000 MiB, 8192 MiB free)'; exit;;
		esac
		BUILD=%s exec '%s' "$@"`, first, build, os.Args[0])}
	if m.bench != "" {
		scripts["llama-bench"] = m.bench
	}
	var packed bytes.Buffer
	squeezed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(squeezed)
	for name, script := range scripts {
		script = "#!/bin/sh\n" + script
		testkit.OK(t, archive.WriteHeader(&tar.Header{Name: "llama-b1/" + name, Mode: 0o755, Size: int64(len(script))}))
		_, err := archive.Write([]byte(script))
		testkit.OK(t, err)
	}
	testkit.OK(t, errors.Join(archive.Close(), squeezed.Close()))
	return packed.String()
}

// newRunner has no llama-server on its PATH.
func newRunner(t *testing.T, m makers) *Runner {
	const repository = "/unsloth/Qwen3.5-2B-GGUF"
	served := map[string]string{
		"/plain":  m.archive(t, "plain", m.plain),
		"/vulkan": m.archive(t, "vulkan", m.vulkan),
		"/api/models" + repository + "/tree/main": fmt.Sprintf(`[{"path":"README.md"},
			{"path":"Qwen3.5-2B-Q4_K_M.gguf","size":9,"lfs":{"oid":"%x"}}, {"path":"mmproj-F16.gguf","size":11,"lfs":{"oid":"%x"}}]`,
			sha256.Sum256([]byte("GGUF good")), sha256.Sum256([]byte("GGUF seeing"))),
		repository + "/resolve/main/Qwen3.5-2B-Q4_K_M.gguf": m.weights,
		repository + "/resolve/main/mmproj-F16.gguf":        "GGUF seeing",
	}
	server := httptest.NewUnstartedServer(
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, served[r.URL.Path]) }),
	)
	var assets []string
	for system, build := range map[string]string{"ubuntu": "/plain", "macos": "/plain", "ubuntu-vulkan": "/vulkan"} {
		for _, processor := range []string{"x64", "arm64"} {
			assets = append(
				assets,
				fmt.Sprintf(
					`{"name":"llama-b1-bin-%s-%s.tar.gz","digest":"sha256:%x","browser_download_url":"http://%s%s"}`,
					system,
					processor,
					sha256.Sum256([]byte(served[build])),
					server.Listener.Addr(),
					build,
				),
			)
		}
	}
	served["/release"] = `{"tag_name":"b1","assets":[` + strings.Join(assets, ",") + "]}"
	server.Start()
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("GANDER_LLAMA_RELEASE", server.URL+"/release")
	empty := t.TempDir()
	r := NewRunner(
		t.TempDir(),
		server.Client(),
		func(context.Context) ([]string, error) { return []string{"PATH=" + empty}, nil },
	)
	t.Cleanup(r.Close)
	return r
}

func installed(t *testing.T, m makers) *Runner {
	r := newRunner(t, m)
	testkit.OK(t, r.Install(t.Context(), unwatched))
	return r
}

func model(t *testing.T, content string) string {
	return testkit.Write(t, t.TempDir(), "m.gguf", content)
}

func ask(t *testing.T, r *Runner, file string) (answer string, err error) {
	err = r.Use(t.Context(), file, DefaultWindow, func(client provider.Client) error {
		reply, err := client.Reply(t.Context(), provider.Question(chat.PurposeTest, "", "hi"), provider.DiscardDeltas)
		answer = reply.Text
		return err
	})
	return answer, err
}

func answerOf(t *testing.T, r *Runner, file string) string {
	t.Helper()
	answer, err := ask(t, r, file)
	testkit.OK(t, err)
	return answer
}

func unwatched(int64, int64) {}

func pidOf(t *testing.T, r *Runner, file string) (pid int, err error) {
	answer, err := ask(t, r, file)
	first, _, _ := strings.Cut(answer, " ")
	pid, _ = strconv.Atoi(first)
	return pid, err
}

func TestAModelIsDownloadedAndRunsForAsLongAsItIsNeeded(t *testing.T) {
	r := newRunner(t, makers{weights: "GGUF good"})
	file, err := r.Fetch(t.Context(), "Qwen3.5-2B", unwatched)
	testkit.OK(t, err)
	_, err = pidOf(t, r, file)
	testkit.Problem(t, err, "problem.noLlama")
	testkit.OK(t, r.Install(t.Context(), unwatched))

	first, err := pidOf(t, r, file)
	testkit.OK(t, err)
	again, _ := pidOf(t, r, file)
	testkit.Equal(t, again, first)

	own := testkit.Write(t, t.TempDir(), "own.gguf", "GGUF own")
	r.idleLimit = time.Millisecond
	second, err := pidOf(t, r, own)
	testkit.OK(t, err)
	testkit.Gone(t, first, second)

	r.idleLimit = idleLimit
	third, _ := pidOf(t, r, file)
	testkit.OK(t, r.Remove())
	testkit.Gone(t, third)
	testkit.Problem(t, Check(file), "problem.modelFileGone")
	testkit.OK(t, Check(own))
}

func TestWhatGoesWrongIsNamed(t *testing.T) {
	r := newRunner(t, makers{weights: "GGUF evil"})
	_, err := r.Fetch(t.Context(), "Qwen3.5-2B", unwatched)
	testkit.Problem(t, err, "problem.downloadDamaged")
	testkit.OK(t, r.Install(t.Context(), unwatched))
	for content, problem := range map[string]string{"<html>": "notGGUF", "": "notGGUF", "GGUF too large": "localFailed", "GGUF too new": "modelUnreadable"} {
		_, err := ask(t, r, model(t, content))
		testkit.Problem(t, err, "problem."+problem)
		testkit.Equal(t, strings.Contains(err.Error(), "allocate"), content == "GGUF too large")
	}
	crashing := model(t, "GGUF crashes")
	_, err = ask(t, r, crashing)
	testkit.Problem(t, err, "problem.cut")
	_, err = ask(t, r, crashing)
	testkit.Problem(t, err, "problem.localFailed")
	testkit.Contains(t, err.Error(), "exit status 1")
}

func TestAProgramThatCannotStartIsFoundOutAndItsCauseNamed(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'x: error while loading shared libraries: libgomp.so.1: cannot open shared object file' >&2; exit 127": "llamaLibrary map[name:libgomp.so.1]",
		`echo "x: libc.so.6: version 'GLIBC_2.34' not found (required by x)" >&2; exit 1`:                            "llamaOldSystem",
		"echo 'dyld[7]: Symbol not found: _cblas_sgemm' >&2; exit 134":                                               "llamaOldSystem",
		"kill -ILL $$": "llamaProcessor",
		"exit 3":       "llamaFailed map[] exit status 3",
	} {
		r := newRunner(t, makers{plain: script, vulkan: script})
		testkit.Contains(t, fmt.Sprint(r.Install(t.Context(), unwatched)), "problem."+want)
		testkit.Contains(t, fmt.Sprint(r.Check(t.Context())), "problem."+want)
	}
}

func TestThePlainBuildStandsInForAVulkanBuildThatCannotStart(t *testing.T) {
	if runtime.GOOS != "linux" {
		testkit.NotApplicable(t, "a Mac has one build")
	}
	file := model(t, "GGUF good")
	testkit.Contains(t, answerOf(t, installed(t, makers{vulkan: "exit 1"}), file), "build=plain")

	// This is what the released version left, and it serves until the next download.
	r := newRunner(t, makers{})
	testkit.OK(t, r.installBuild(t.Context(), runtimes.Llama, unwatched))
	testkit.Contains(t, answerOf(t, r, file), "build=plain")
	testkit.OK(t, r.Install(t.Context(), unwatched))
	testkit.Contains(t, answerOf(t, r, model(t, "GGUF good")), "build=vulkan")
}

func TestAModelFallsBackFromTheGraphicsChipToTheProcessor(t *testing.T) {
	r := installed(t, makers{})
	testkit.Contains(t, answerOf(t, r, model(t, "GGUF too large for the chip")), "--device none")
	for _, content := range []string{"GGUF crashes the chip", "GGUF loses the chip"} {
		file := model(t, content)
		_, err := ask(t, r, file)
		failure, _ := errors.AsType[*provider.Failure](err)
		if failure == nil || failure.Kind == provider.Permanent {
			t.Fatalf("%s: nobody would try again after %v", content, err)
		}
		testkit.Contains(t, answerOf(t, r, file), "--device none")
	}
	testkit.Lacks(t, answerOf(t, r, model(t, "GGUF good")), "--device")
}

func TestTheServerIsToldItsCacheLimits(t *testing.T) {
	answer := answerOf(t, installed(t, makers{}), model(t, "GGUF good"))
	testkit.Contains(t, answer, "checkpoints=4")
	testkit.Lacks(t, answer, "cache= ")
	for gibibytes, want := range map[uint64]string{4: "512", 16: "1024", 128: "2048"} {
		testkit.Equal(t, cacheLimits(gibibytes << 30)[0], "LLAMA_ARG_CACHE_RAM="+want)
	}
}

func TestAModelFromBeforeProjectorsRunsAndLearnsToSee(t *testing.T) {
	r := installed(t, makers{weights: "not fetched again"})
	file := testkit.Write(t, r.weights(), "Qwen3.5-2B.gguf", "GGUF good")
	testkit.Lacks(t, answerOf(t, r, file), "--mmproj")

	online := os.Getenv("HF_ENDPOINT")
	t.Setenv("HF_ENDPOINT", online+"/down")
	_, err := r.Fetch(t.Context(), "Qwen3.5-2B", unwatched)
	testkit.OK(t, err)

	t.Setenv("HF_ENDPOINT", online)
	_, err = r.Fetch(t.Context(), "Qwen3.5-2B", unwatched)
	testkit.OK(t, err)
	testkit.Equal(t, testkit.Read(t, projectorOf(file)), "GGUF seeing")
	testkit.Contains(t, answerOf(t, r, file), "--mmproj "+projectorOf(file))
}

func TestOneBarCoversTheWeightsAndTheProjector(t *testing.T) {
	var last [2]int64
	_, err := newRunner(
		t,
		makers{weights: "GGUF good"},
	).Fetch(t.Context(), "Qwen3.5-2B", func(done, total int64) { last = [2]int64{done, total} })
	testkit.OK(t, err)
	testkit.Equal(t, last, [2]int64{20, 20})
}

func TestWhatIsMeasuredPicksTheDevice(t *testing.T) {
	const report = `echo '[{"n_gen":0,"avg_ts":%[1]d000},{"n_gen":16,"avg_ts":%[1]d00}]'`
	for onGraphics, wantsProcessor := range map[string]bool{fmt.Sprintf(report, 9): false, fmt.Sprintf(report, 1): true, "exit 1": true} {
		r := installed(
			t,
			makers{
				bench: `case "$*" in *"--device none"*) ` + fmt.Sprintf(report, 2) + ";; *) " + onGraphics + ";; esac",
			},
		)
		choices, err := r.Measure(t.Context())
		testkit.OK(t, err)
		testkit.Equal(t, choices[0].StepSeconds > 0, true)
		testkit.Equal(t, exists(filepath.Join(r.folder, "probe.gguf")), false)

		restarted := NewRunner(r.folder, r.http, r.env)
		testkit.Equal(
			t,
			strings.Contains(answerOf(t, restarted, model(t, "GGUF good")), "--device none"),
			wantsProcessor,
		)
		restarted.Close()
	}
}

func TestOnlyAKnownCauseMakesMeasuringFail(t *testing.T) {
	for _, bench := range []string{"", "echo 'unknown flag'; exit 1", "echo '[]'"} {
		choices, err := installed(t, makers{bench: bench}).Measure(t.Context())
		testkit.OK(t, err)
		testkit.Equal(t, choices, Choices())
	}
	_, err := installed(t, makers{bench: "kill -ILL $$"}).Measure(t.Context())
	testkit.Problem(t, err, "problem.llamaProcessor")
}
