package docread

import "testing"

func pptRecord(kind, instance uint16, data string) string {
	return little(instance<<4, kind, uint32(len(data))) + data
}

// pptFile returns a presentation whose only slide has one shape, which is given by its records.
func pptFile(shape string) string {
	drawing := pptRecord(0xF004, 0, shape)
	for _, container := range []uint16{0xF003, 0xF002, 0x040C} {
		drawing = pptRecord(container, 0, drawing)
	}
	document := pptRecord(0x03E8, 0, pptRecord(0x0FF0, 0, pptRecord(0x03F3, 0, little([]uint32{2, 0, 0, 256}))))
	objects := document + pptRecord(0x03EE, 0, drawing)
	offsets := pptRecord(0x1772, 0, little([]uint32{2<<20 | 1, 0, uint32(len(document))}))
	edit := pptRecord(0x0FF5, 0, little([]uint32{0, 0, 0, uint32(len(objects)), 1}))
	return compoundFile(map[string]string{
		"PowerPoint Document": objects + offsets + edit,
		"Current User":        little([]uint32{0, 0, 0, 0, uint32(len(objects + offsets))}),
	})
}

func TestTwinsOfOldSlides(t *testing.T) {
	shape := func(kind uint16) string { return pptRecord(0xF00A, kind, little([2]uint32{})) }
	arrowhead := pptRecord(0xF00B, 1, little(uint16(0x1D1), uint32(1)))
	list := shape(202) + pptRecord(0xF00D, 0, pptRecord(0x0F9F, 0, little(uint32(1)))+pptRecord(0x0FA8, 0, "x\r\ry"))
	numbered := func(scheme, start uint16) string {
		tags := pptRecord(0x0FAC, 0, little(uint32(0x3000000), []uint16{1, scheme, start}, [2]uint32{}))
		for _, container := range []uint16{0x138B, 0x138A, 0x1388, 0xF011} {
			tags = pptRecord(container, 0, tags)
		}
		return list + tags
	}
	checkTwins(t, "a.ppt", pptFile, map[string]twin{
		"direction":  {shape(13), shape(66), "[Shapes: leftArrow]"},
		"decoration": {shape(1), shape(3), "[Shapes"},
		"arrowhead":  {shape(20), shape(20) + arrowhead, "[Shapes: arrow]"},
		"numbers":    {list, numbered(3, 1), "1. x\n2. y"},
		"letters":    {numbered(3, 1), numbered(9, 3), "c) x\nd) y"},
	})
}
