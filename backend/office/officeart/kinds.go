package officeart

import (
	"cmp"
	"strconv"
)

// kindNames names the usual types of shapes as .pptx files do. Frames, text boxes and connectors count as what they
// look like.
var kindNames = map[int]string{
	0: "freeform", 1: "rect", 2: "roundRect", 3: "ellipse", 4: "diamond", 5: "triangle", 6: "rtTriangle",
	7: "parallelogram", 8: "trapezoid", 9: "hexagon", 10: "octagon", 11: "plus", 12: "star5", 13: "rightArrow",
	15: "homePlate", 16: "cube", 19: "arc", 20: "line", 22: "can", 23: "donut", 32: "line", 33: "line", 34: "line",
	35: "line", 36: "line", 37: "line", 38: "line", 39: "line", 40: "line", 55: "chevron", 56: "pentagon",
	57: "noSmoking", 66: "leftArrow", 67: "downArrow", 68: "upArrow", 69: "leftRightArrow", 70: "upDownArrow",
	73: "lightningBolt", 74: "heart", 75: "rect", 85: "leftBracket", 86: "rightBracket", 87: "leftBrace",
	88: "rightBrace", 91: "bentArrow", 93: "stripedRightArrow", 94: "notchedRightArrow", 96: "smileyFace",
	99: "circularArrow", 101: "uturnArrow", 102: "curvedRightArrow", 103: "curvedLeftArrow", 104: "curvedUpArrow",
	105: "curvedDownArrow", 109: "flowChartProcess", 110: "flowChartDecision", 116: "flowChartTerminator",
	202: "rect", 0xFFF: "freeform",
}

// Kind names what a shape looks like, such as "ellipse". It is "" for one that only describes its group.
func (r Record) Kind() string {
	const isGroup, propertyStartArrow, propertyEndArrow = 1, 0x1D0, 0x1D1
	id := r.Child(TypeShapeID)
	if id.Type == 0 || id.Data.Uint32(4)&isGroup != 0 {
		return ""
	}
	kind := cmp.Or(kindNames[id.Instance], "type "+strconv.Itoa(id.Instance))
	start, _ := r.Property(propertyStartArrow)
	end, _ := r.Property(propertyEndArrow)
	if kind == "line" && start|end != 0 {
		return "arrow"
	}
	return kind
}
