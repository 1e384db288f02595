package download

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

const content = "0123456789abcdefghij"

// A site gives its answers in turn, and then repeats the last.
type site struct {
	*httptest.Server
	file File

	mu     sync.Mutex
	ranges []string
}

func newSite(t *testing.T, answers ...http.HandlerFunc) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		answer := answers[min(len(s.ranges), len(answers)-1)]
		s.ranges = append(s.ranges, r.Header.Get("Range"))
		s.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(s.Close)
	s.file = File{
		s.URL,
		fmt.Sprintf("%X", sha256.Sum256([]byte(content))),
		filepath.Join(t.TempDir(), "new", "file"),
		int64(len(content)),
	}
	return s
}

func (s *site) asked() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprintf("%q", s.ranges)
}

// onDisk maps each file that the download left to its content.
func (s *site) onDisk(t *testing.T) map[string]string {
	folder := filepath.Dir(s.file.Path)
	files := map[string]string{}
	for _, name := range testkit.Names(folder) {
		files[name] = testkit.Read(t, folder, name)
	}
	return files
}

func serving(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "file", time.Time{}, strings.NewReader(text))
	}
}

func ignoringRange(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Range")
		next(w, r)
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func ranged(contentRange, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Range", contentRange)
		w.WriteHeader(http.StatusPartialContent)
		fmt.Fprint(w, text)
	}
}

func unmeasured(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.(http.Flusher).Flush()
		fmt.Fprint(w, text)
	}
}

// sendingOnly promises the whole answer, and then breaks off.
func sendingOnly(bytes int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		whole := httptest.NewRecorder()
		serving(content)(whole, r)
		w.Header()["Content-Length"], w.Header()["Content-Range"] = whole.Header()["Content-Length"], whole.Header()["Content-Range"]
		w.WriteHeader(whole.Code)
		_, _ = w.Write(whole.Body.Next(bytes))
		w.(http.Flusher).Flush()
	}
}

func TestADownloadEndsWholeOrSaysWhyNot(t *testing.T) {
	const failed, damaged = "problem.downloadFailed", "problem.downloadDamaged"
	type answers = []http.HandlerFunc
	good := serving(content)
	bad := serving(strings.ToUpper(content))
	gzipLabelled := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprint(w, content)
	}
	for name, c := range map[string]struct {
		part                  string
		answers               answers
		asked                 string
		problem, detail, kept string
	}{
		"in one go":             {answers: answers{good}, asked: `[""]`},
		"of unknown size":       {answers: answers{unmeasured(content)}, asked: `[""]`},
		"labelled as gzip":      {answers: answers{gzipLabelled}, asked: `[""]`},
		"from an old part":      {part: "01234", answers: answers{good}, asked: `["bytes=5-"]`},
		"from a whole part":     {part: content, answers: answers{good}, asked: `["bytes=20-"]`},
		"from a stale part":     {part: "stale", answers: answers{good}, asked: `["bytes=5-" ""]`},
		"from too long a part":  {part: content + "more", answers: answers{good}, asked: `["bytes=24-" ""]`},
		"with Range ignored":    {part: "stale", answers: answers{ignoringRange(good)}, asked: `["bytes=5-"]`},
		"with an earlier range": {part: "01234", answers: answers{ranged("bytes 2-19/*", content[2:])}, asked: `["bytes=5-"]`},
		"with a shorter range":  {part: "01234", answers: answers{ranged("bytes 5-6/20", "56"), good}, asked: `["bytes=5-" "bytes=7-"]`},
		"through many breaks":   {answers: answers{sendingOnly(4)}, asked: `["" "bytes=4-" "bytes=8-" "bytes=12-" "bytes=16-"]`},
		"through an outage":     {answers: answers{sendingOnly(4), status(503), status(503), good}, asked: `["" "bytes=4-" "bytes=4-" "bytes=4-"]`},

		"not found": {answers: answers{status(404)}, asked: `[""]`, problem: failed, detail: "404"},
		"refused, with an old part": {part: "01234", answers: answers{status(503)}, asked: `["bytes=5-"]`,
			problem: failed, detail: "503", kept: "01234"},
		"never getting further": {answers: answers{ignoringRange(sendingOnly(4))}, asked: `["" "bytes=4-" "bytes=4-" "bytes=4-"]`,
			problem: failed, detail: "unexpected EOF", kept: "0123"},
		"with a later range": {part: "01234", answers: answers{ranged("bytes 9-19/20", content[9:])}, asked: `["bytes=5-"]`,
			problem: failed, detail: "skipped"},
		"declared too large":      {answers: answers{serving(content + "!")}, asked: `[""]`, problem: failed, detail: "limit of 20 bytes"},
		"turning out too large":   {answers: answers{unmeasured(content + "!")}, asked: `[""]`, problem: failed, detail: "limit of 20 bytes"},
		"damaged":                 {answers: answers{bad}, asked: `[""]`, problem: damaged, detail: "SHA-256"},
		"damaged on a second try": {part: "01234", answers: answers{bad}, asked: `["bytes=5-" ""]`, problem: damaged, detail: "SHA-256"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.answers...)
			if c.part != "" {
				testkit.Write(t, filepath.Dir(s.file.Path), "file.part", c.part)
			}
			withoutPauses := transfer{File: s.file, client: s.Client(), stallTimeout: testkit.Patience}
			err := withoutPauses.fetch(t.Context())
			want := map[string]string{}
			if c.problem == "" {
				testkit.OK(t, err)
				want["file"] = content
			} else {
				testkit.Problem(t, err, c.problem)
				testkit.Contains(t, fmt.Sprint(err), s.Listener.Addr().String(), c.detail)
			}
			if c.kept != "" {
				want["file.part"] = c.kept
			}
			testkit.Equal(t, s.onDisk(t), want)
			testkit.Equal(t, s.asked(), c.asked)
		})
	}
}

func TestCancellingKeepsThePartAndProgressGoesOnFromIt(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		sendingOnly(8)(w, r)
		<-r.Context().Done()
	}, serving(content))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen [][2]int64
	progress := func(done, total int64) {
		seen = append(seen, [2]int64{done, total})
		cancel()
	}
	testkit.Equal(t, Fetch(ctx, s.Client(), s.file, progress), context.Canceled)
	testkit.Equal(t, s.onDisk(t), map[string]string{"file.part": content[:8]})

	testkit.OK(t, Fetch(t.Context(), s.Client(), s.file, progress))
	testkit.Equal(t, seen, [][2]int64{{8, 20}, {20, 20}})
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestOnlySilenceIsAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dripping := roundTripper(func(r *http.Request) (*http.Response, error) {
			body, sender := io.Pipe()
			go func() {
				for _, digit := range content[:5] {
					time.Sleep(stallTimeout - time.Second)
					fmt.Fprintf(sender, "%c", digit)
				}
				<-r.Context().Done()
				sender.CloseWithError(context.Canceled)
			}()
			return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
		})
		file := File{URL: "http://127.0.0.1:0", Path: filepath.Join(t.TempDir(), "file"), MaxBytes: 20}
		err := Fetch(t.Context(), &http.Client{Transport: dripping}, file, nil)
		testkit.Contains(t, fmt.Sprint(err), "problem.downloadFailed", "nothing arrived for 1m0s")
		testkit.Equal(t, testkit.Read(t, file.Path+".part"), "01234")

		mute := roundTripper(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, context.Canceled
		})
		_, err = Read(t.Context(), &http.Client{Transport: mute}, file.URL, 20)
		testkit.Contains(t, fmt.Sprint(err), "problem.downloadFailed", "nothing arrived for 1m0s")
	})
}

func TestTheServerIsNotBlamedForTheDiskOrTheSettings(t *testing.T) {
	s := newSite(t, serving(content))
	misconfigured := roundTripper(
		func(*http.Request) (*http.Response, error) { return nil, chat.NewProblem("problem.proxyAddress") },
	)
	testkit.Problem(t, Fetch(t.Context(), &http.Client{Transport: misconfigured}, s.file, nil), "problem.proxyAddress")

	testkit.Write(t, s.file.Path, "a folder is in the way", "")
	testkit.Problem(t, Fetch(t.Context(), s.Client(), s.file, nil), "problem.downloadUnwritable")
}

func TestASmallDocumentIsReadWholeOrNotAtAll(t *testing.T) {
	s := newSite(t, serving(content), serving(content+"!"), sendingOnly(4), status(404))
	data, err := Read(t.Context(), s.Client(), s.URL, 20)
	testkit.OK(t, err)
	testkit.Equal(t, string(data), content)
	for _, detail := range []string{"limit of 20 bytes", "unexpected EOF", "404"} {
		_, err = Read(t.Context(), s.Client(), s.URL, 20)
		testkit.Contains(t, fmt.Sprint(err), "problem.downloadFailed", detail)
	}
}
