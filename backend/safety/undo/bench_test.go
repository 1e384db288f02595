package undo

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"gander/backend/testkit"
)

func BenchmarkProtect(b *testing.B) {
	for _, count := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			d := newDesk(b)
			for i := range count {
				d.write(fmt.Sprintf("%d/%d.txt", i/100, i), "some words")
			}
			protect := func(b *testing.B) {
				w := d.begin(Area{Whole: true})
				testkit.OK(b, os.Remove(die(w)))
			}
			protect(b)

			b.Run("stat walk", func(b *testing.B) {
				for b.Loop() {
					testkit.OK(b, filepath.Walk(d.root, func(_ string, _ fs.FileInfo, err error) error { return err }))
				}
			})
			b.Run("again", func(b *testing.B) {
				for b.Loop() {
					protect(b)
				}
			})
			b.Run("again in a new process", func(b *testing.B) {
				for b.Loop() {
					d.latest = nil
					protect(b)
				}
			})
			b.Run("moving all and undoing", func(b *testing.B) {
				used := d.Used()
				for b.Loop() {
					d.set.Seq++
					d.command(func() {
						for _, name := range testkit.Names(d.root) {
							d.move(name, "all/"+name)
						}
					})
					d.undo()
				}
				b.ReportMetric(float64(d.Used()-used), "bytes-stored")
			})
		})
	}
}
