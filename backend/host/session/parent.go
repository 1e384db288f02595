package session

import (
	"context"
	"fmt"
	"maps"
)

const (
	// So many sub-tasks of one task work at once.
	subTasksAtOnce = 4
	// A task may have so many sub-tasks whose results it has not loaded.
	maxUnreported = 50
)

// A Parent is the task that a sub-task works for. The sub-task shares its mode, its grants, its bill and its set of
// changes.
type Parent struct {
	Session *Session
	Task    *Task
	// semaphores are acquired in this order, and held while the sub-task works.
	semaphores []chan struct{}
}

// subTasks is what a task knows of its sub-tasks.
type subTasks struct {
	all []*Task
	// unreported holds those whose results the task has not loaded, by their chats' ids.
	unreported map[string]*Task
	// slots is the semaphore that all of them share.
	slots chan struct{}
	// sequential holds a semaphore for each sub-recipe that runs one at a time.
	sequential map[string]chan struct{}
}

// Parent returns the task that this chat works for, or nil if it is not a sub-task at work.
func (s *Session) Parent() *Parent { return s.parent }

// AsParent prepares one of the session's tasks for a further sub-task.
// If sequential is set, the sub-task waits for the others of the same source.
func (s *Session) AsParent(task *Task, source string, sequential bool) (*Parent, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	subs := &task.subTasks
	if subs.slots == nil {
		subs.unreported = map[string]*Task{}
		subs.slots = make(chan struct{}, subTasksAtOnce)
		subs.sequential = map[string]chan struct{}{}
	}
	if len(subs.unreported) >= maxUnreported {
		return nil, fmt.Errorf("%d sub-tasks are open; load their results first", maxUnreported)
	}
	parent := &Parent{Session: s, Task: task}
	if sequential {
		if subs.sequential[source] == nil {
			subs.sequential[source] = make(chan struct{}, 1)
		}
		parent.semaphores = append(parent.semaphores, subs.sequential[source])
	}
	parent.semaphores = append(parent.semaphores, subs.slots)
	return parent, nil
}

// Adopt makes the task that has just begun in a session one of the parent's sub-tasks. It may have ended already.
func (p *Parent) Adopt(sub *Session) {
	sub.mu.Lock()
	task := sub.latestTask
	sub.mu.Unlock()

	p.Session.mu.Lock()
	defer p.Session.mu.Unlock()
	p.Task.subTasks.all = append(p.Task.subTasks.all, task)
	p.Task.subTasks.unreported[sub.id] = task
}

// AwaitSlot returns once the sub-task may work, or ctx has ended.
func (p *Parent) AwaitSlot(ctx context.Context) (release func()) {
	var acquired []chan struct{}
	for _, semaphore := range p.semaphores {
		select {
		case semaphore <- struct{}{}:
			acquired = append(acquired, semaphore)
		case <-ctx.Done():
		}
	}
	return func() {
		for _, semaphore := range acquired {
			<-semaphore
		}
	}
}

// Unreported returns the sub-tasks whose results a task has not loaded, by their chats' ids.
func (s *Session) Unreported(task *Task) map[string]*Task {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(task.subTasks.unreported)
}

// MarkReported notes that the task at work has loaded the result of a sub-task.
func (s *Session) MarkReported(subTaskID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.task != nil {
		delete(s.task.subTasks.unreported, subTaskID)
	}
}

// awaitSubTasks waits for the sub-tasks of a task that has been cancelled, so that its set of changes is whole.
func (s *Session) awaitSubTasks(task *Task) {
	s.mu.Lock()
	subs := task.subTasks.all
	s.mu.Unlock()
	for _, sub := range subs {
		<-sub.done
	}
}
