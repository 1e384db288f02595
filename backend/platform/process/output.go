package process

import (
	"bytes"
	"context"
	"fmt"
	"strings"
)

// Output runs a program until it ends or ctx does, and returns what it printed. The error of a program that failed
// quotes its complaint.
func Output(ctx context.Context, folder string, env []string, program string, args ...string) ([]byte, error) {
	command, err := Command(folder, env, program, args...)
	if err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	complaint := &Capture{Keep: 150}
	command.Stdout = &printed
	command.Stderr = complaint
	tree, err := Start(command)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		tree.Kill()
		return nil, ctx.Err()
	case <-tree.Exited():
	}
	if err := tree.Wait(); err != nil {
		return nil, fmt.Errorf("%s: %w: %s", program, err, strings.Join(strings.Fields(complaint.String()), " "))
	}
	return printed.Bytes(), nil
}
