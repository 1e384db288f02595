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
			f := newFixture(b)
			for i := range count {
				f.write(fmt.Sprintf("%d/%d.txt", i/100, i), "some words")
			}
			protect := func(b *testing.B) {
				w := f.begin(Area{Whole: true})
				testkit.OK(b, os.Remove(die(w)))
			}
			protect(b)

			b.Run("stat walk", func(b *testing.B) {
				for b.Loop() {
					testkit.OK(b, filepath.Walk(f.root, func(_ string, _ fs.FileInfo, err error) error { return err }))
				}
			})
			b.Run("again", func(b *testing.B) {
				for b.Loop() {
					protect(b)
				}
			})
			b.Run("again in a new process", func(b *testing.B) {
				for b.Loop() {
					f.cachedIndex = nil
					protect(b)
				}
			})
			b.Run("moving all and undoing", func(b *testing.B) {
				used := f.Used()
				for b.Loop() {
					f.set.Seq++
					f.command(func() {
						for _, name := range testkit.Names(f.root) {
							f.move(name, "all/"+name)
						}
					})
					f.undo()
				}
				b.ReportMetric(float64(f.Used()-used), "bytes-stored")
			})
		})
	}
}
