package host

import (
	"errors"
	"log/slog"
	"time"

	"gander/backend/host/schedules"
)

// Watch starts the jobs that need no user, until the host closes: it follows other processes, runs the schedules
// and updates the plugins.
func (h *Host) Watch() {
	ctx := h.jobs.Context()
	h.watchChats()
	h.every(schedules.TickEvery, h.Schedules.Tick)
	h.every(time.Minute, func() error {
		h.Keys.Retry(ctx)
		return h.Backups.ClearKilledRestores(ctx)
	})
	h.every(time.Hour, func() error { return h.Plugins.UpdateDue(ctx, time.Now()) })
}

// watchChats clears away what earlier launches have left behind, and then follows the list of chats.
func (h *Host) watchChats() {
	ctx := h.jobs.Context()
	h.jobs.Go(func() {
		h.Trash.PurgeOld()
		h.Undo.Recover()
		h.Changes.Prune(ctx)
		if err := errors.Join(h.Search.Rescan(), h.Staging.ClearOld()); err != nil {
			slog.Warn("the chats were not surveyed", "error", err)
		}
		h.ChatList.Watch(ctx)
	})
}

// every runs a job now, and then after each interval.
func (h *Host) every(interval time.Duration, job func() error) {
	ctx := h.jobs.Context()
	h.jobs.Go(func() {
		ticks := time.Tick(interval)
		for ctx.Err() == nil {
			if err := job(); err != nil && ctx.Err() == nil {
				slog.Warn("a job in the background failed", "error", err)
			}
			select {
			case <-ticks:
			case <-ctx.Done():
			}
		}
	})
}
