package classifier

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	classifierTimeout = 10 * time.Second
	maxAnswerBytes    = 1 << 20
)

// A Classifier is a service in the form of Hugging Face's text classification, as goose uses one.
type Classifier struct {
	HTTP            *http.Client
	Endpoint, Token string
}

type label struct {
	Label string
	Score float64
}

// Risk returns how likely a text is to be an attack, from 0 to 1.
func (c Classifier) Risk(ctx context.Context, text string) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, classifierTimeout)
	defer cancel()
	// Text can always be written as JSON.
	body, _ := json.Marshal(map[string]string{"inputs": text})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Endpoint, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, errors.New(response.Status)
	}
	var answers [][]label
	if err := json.NewDecoder(http.MaxBytesReader(nil, response.Body, maxAnswerBytes)).Decode(&answers); err != nil {
		return 0, err
	}
	if len(answers) == 0 || len(answers[0]) == 0 {
		return 0, errors.New("it gave no label")
	}
	top := slices.MaxFunc(answers[0], func(a, b label) int { return cmp.Compare(a.Score, b.Score) })
	switch strings.ToUpper(top.Label) {
	case "INJECTION", "LABEL_1":
		return top.Score, nil
	case "SAFE", "LABEL_0":
		return 1 - top.Score, nil
	default:
		return 0, fmt.Errorf("its label %q is unknown", top.Label)
	}
}
