package prices

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"gander/assets"
	"gander/backend/chat"
	"gander/backend/platform/download"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
)

const (
	defaultAddress = "https://genai-prices.pydantic.dev/v1/prices"
	fetchTimeout   = time.Minute
	// maxBytes leaves the list, which has about 2 MB, much room to grow.
	maxBytes = 32 << 20
)

// shipped returns the list that comes with Gander, which is read when a hosted model is first used. It also says which
// services Gander wants prices of.
var shipped = sync.OnceValue(func() *List {
	list := &List{}
	if err := json.Unmarshal(assets.Prices, list); err != nil {
		// The list ships with the program, so a fault in it is a bug.
		panic(err)
	}
	return list
})

// A Store keeps the list that the user has fetched, in a file that all of Gander's processes read.
type Store struct {
	Path     string
	Settings *settings.File
	HTTP     *http.Client

	// mu guards file and list.
	mu sync.Mutex
	// file describes the file as it was when list was read from it.
	file os.FileInfo
	list *List
}

// A Status says how old the prices are, and where newer ones come from.
type Status struct {
	Date time.Time `json:"date"`
	Host string    `json:"host"`
}

// List returns the fetched list, unless the one that came with this Gander is newer.
func (s *Store) List() *List {
	file, err := os.Stat(s.Path)
	if err != nil {
		return shipped()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil || !file.ModTime().Equal(s.file.ModTime()) || file.Size() != s.file.Size() {
		s.file = file
		s.list = s.read()
	}
	return s.list
}

func (s *Store) read() *List {
	list := &List{}
	data, err := sharedfile.Read(s.Path)
	if err == nil {
		err = json.Unmarshal(data, list)
	}
	if err != nil {
		slog.Warn("the fetched prices cannot be read, so those that came with Gander hold", "error", err)
		return shipped()
	}
	if list.Date.Before(shipped().Date) {
		return shipped()
	}
	return list
}

// Status describes the list in use.
func (s *Store) Status() Status {
	status := Status{Date: s.List().Date, Host: s.address()}
	if address, err := url.Parse(status.Host); err == nil && address.Host != "" {
		status.Host = address.Host
	}
	return status
}

func (s *Store) address() string {
	// Unreadable settings name no address. Refresh reports them.
	current, _ := s.Settings.Read()
	return cmp.Or(os.Getenv("GANDER_PRICES_URL"), current.PricesURL, defaultAddress)
}

// Refresh fetches the newest list. If that fails, or the list cannot be right, nothing changes.
func (s *Store) Refresh(ctx context.Context) error {
	// A file that cannot be read may name another address.
	if _, err := s.Settings.Read(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	answer, err := download.Read(ctx, s.HTTP, s.address(), maxBytes)
	if err != nil {
		return chat.NewProblem("problem.pricesUnreachable", "host", s.Status().Host).Because(err)
	}
	data, err := prepare(answer, time.Now())
	if err != nil {
		return chat.NewProblem("problem.pricesAbsurd", "host", s.Status().Host).Because(err)
	}
	err = sharedfile.Update(s.Path, func([]byte) ([]byte, error) { return data, nil })
	// Two lists can be written within one tick of the disk's clock.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.file = nil
	return err
}

// prepare turns the publisher's answer into the file to keep.
func prepare(answer []byte, now time.Time) ([]byte, error) {
	var wanted []string
	for _, s := range shipped().Services {
		wanted = append(wanted, s.ID)
	}
	list, err := decodeAnswer(answer, wanted)
	if err != nil {
		return nil, err
	}
	if err := list.validate(shipped(), now); err != nil {
		return nil, err
	}
	list.Date = now.UTC().Truncate(time.Second)
	// A clock that is behind must not make the new list look like the older one.
	if list.Date.Before(shipped().Date) {
		list.Date = shipped().Date
	}
	return list.encode()
}
