package host

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gander/backend/chat"
)

// A lead is the task that a sub-task works for. It lends its mode, its grants, its bill and its record of changes.
type lead struct {
	owner *session
	task  *task
	// queues each take one, in this order, while the sub-task works.
	queues []chan struct{}
}

// A crew is the sub-tasks of one task. It is guarded by the lock of that task's owner.
type crew struct {
	all        []*task
	unreported map[string]*task // by their chats' ids
	slots      chan struct{}
	turns      map[string]chan struct{} // of the sub-recipes that run one at a time
}

func (o *session) queuesFor(running *task, source string, sequential bool) ([]chan struct{}, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	c := &running.crew
	if c.slots == nil {
		c.unreported = map[string]*task{}
		c.slots = make(chan struct{}, subTasksAtOnce)
		c.turns = map[string]chan struct{}{}
	}
	if len(c.unreported) >= maxOpenSubTasks {
		return nil, fmt.Errorf("%d sub-tasks are open; load their results first", maxOpenSubTasks)
	} else if !sequential {
		return []chan struct{}{c.slots}, nil
	}
	if c.turns[source] == nil {
		c.turns[source] = make(chan struct{}, 1)
	}
	return []chan struct{}{c.turns[source], c.slots}, nil
}

func (l *lead) enlist(id string, sub *task) {
	l.owner.mu.Lock()
	defer l.owner.mu.Unlock()
	l.task.crew.all = append(l.task.crew.all, sub)
	l.task.crew.unreported[id] = sub
}

// wait returns once it is the sub-task's turn, or ctx has ended.
func (l *lead) wait(ctx context.Context) (leave func()) {
	var taken []chan struct{}
	for _, queue := range l.queues {
		select {
		case queue <- struct{}{}:
			taken = append(taken, queue)
		case <-ctx.Done():
		}
	}
	return func() {
		for _, queue := range taken {
			<-queue
		}
	}
}

// disband waits for the sub-tasks of a task that has been stopped, so that its record of changes is whole.
func (o *session) disband(running *task) {
	o.mu.Lock()
	subs := running.crew.all
	o.mu.Unlock()
	for _, sub := range subs {
		<-sub.done
	}
}

// subTasks is a stop check. No sub-task outlives its task, so that Stop, the limits and undo cover it.
func (s *stepper) subTasks(ctx context.Context, _ []chat.Entry) ([]chat.Entry, error) {
	o := s.owner
	o.mu.Lock()
	running := o.task
	open := maps.Clone(running.crew.unreported)
	o.mu.Unlock()
	for _, sub := range open {
		for waiting := true; waiting; {
			select {
			case <-sub.done:
				waiting = false
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-running.steered:
				if chat.HasUnsentInput(o.Entries()) {
					return []chat.Entry{chat.Nudge("Some sub-tasks are still at work.", "")}, nil
				}
			}
		}
	}
	if len(open) == 0 || chat.Nudges(o.Entries(), endedOrder) >= 2 {
		return nil, nil
	}
	var ids []string
	for id := range open {
		ids = append(ids, strings.TrimSuffix(id, o.id))
	}
	slices.Sort(ids)
	return []chat.Entry{chat.Nudge(endedOrder, strings.Join(ids, ", "))}, nil
}

const endedOrder = "These sub-tasks have ended. Call load with each id, and then give your answer."
