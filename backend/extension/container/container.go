// Package container runs programs inside a running Docker or Podman container.
package container

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/process"
)

// A Container is one that was running when it was found.
type Container struct {
	id, engine string
	// env is the environment of the engine's own process.
	env        []string
	inspection inspection
}

// An inspection is what both engines say of a container, in the same words.
type inspection struct {
	State  struct{ Running bool }
	Config struct{ WorkingDir string }
	Mounts []struct{ Source, Destination string }
}

// Find returns the running container with this id. It asks Docker and then Podman, or only the program
// that GANDER_CONTAINER_ENGINE names. The PATH is taken from env.
func Find(ctx context.Context, id string, env []string) (*Container, error) {
	engines := []string{"docker", "podman"}
	if chosen := os.Getenv("GANDER_CONTAINER_ENGINE"); chosen != "" {
		engines = []string{chosen}
	}
	env = slices.Concat(env, engineSettings())
	var causes []error
	for _, engine := range engines {
		if _, err := process.Find(engine, "", env); err != nil {
			continue
		}
		c := &Container{id: id, engine: engine, env: env}
		err := c.inspect(ctx)
		if err == nil {
			return c, nil
		}
		causes = append(causes, fmt.Errorf("%s: %w", engine, err))
	}
	if causes == nil {
		return nil, chat.NewProblem("problem.containerEngine").Offer(chat.RemedyExtensions)
	}
	return nil, chat.NewProblem("problem.containerStopped", "id", id).
		Because(errors.Join(causes...)).
		Offer(chat.RemedyExtensions)
}

var engineSetting = regexp.MustCompile(`(?i)^(DOCKER|CONTAINERS?)_`)

// engineSettings returns the variables that say which daemon or machine an engine talks to.
func engineSettings() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return !engineSetting.MatchString(entry) })
}

// SteersEngine reports whether a variable cannot be passed inside, because the engine would act on it on the way.
func SteersEngine(name string) bool {
	return engineSetting.MatchString(name) || name == "HOME" || strings.HasPrefix(name, "XDG_")
}

func (c *Container) inspect(ctx context.Context) error {
	if strings.HasPrefix(c.id, "-") {
		return errors.New("no container's name begins with a dash")
	}
	command, err := process.Command("", c.env, c.engine, "container", "inspect", c.id)
	if err != nil {
		return err
	}
	var stdout, stderr bytes.Buffer
	command.Stdout = &stdout
	command.Stderr = &stderr
	tree, err := process.Start(command)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, tree.Kill)
	defer stop()
	if err := tree.Wait(); err != nil {
		return fmt.Errorf("%s (%w)", bytes.TrimSpace(stderr.Bytes()), err)
	}
	var found []inspection
	if err := json.Unmarshal(stdout.Bytes(), &found); err != nil {
		return err
	}
	if len(found) == 0 || !found[0].State.Running {
		return errors.New("it is there, but has stopped")
	}
	c.inspection = found[0]
	return nil
}

// Folder returns where a folder of this computer is mounted inside, or else the container's own working folder.
func (c *Container) Folder(outside string) string {
	inside := cmp.Or(c.inspection.Config.WorkingDir, "/")
	nearest := ""
	for _, mount := range c.inspection.Mounts {
		rest, err := filepath.Rel(mount.Source, outside)
		if err == nil && filepath.IsLocal(rest) && len(mount.Source) > len(nearest) {
			inside = path.Join(mount.Destination, filepath.ToSlash(rest))
			nearest = mount.Source
		}
	}
	return inside
}

// Exec returns the words and the environment that run a command inside. The words only
// name the variables, since anyone can read them in a list of processes.
func (c *Container) Exec(folder string, variables map[string]string, command []string) (words, env []string) {
	words = []string{c.engine, "exec", "-i", "-w", folder}
	env = slices.Clone(c.env)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		words = append(words, "-e", name)
		env = append(env, name+"="+variables[name])
	}
	return slices.Concat(words, []string{c.id}, command), env
}
