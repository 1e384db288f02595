package slides

import (
	"cmp"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// comments returns the slide's comments, of the old kind and the modern, each followed by its replies.
// The slide's shapes must have been read.
func (s *slide) comments() (string, error) {
	var lines []string
	for _, link := range s.part.Links {
		if link.Kind != "comments" {
			continue
		}
		list, err := s.archive.Parse(link.Target)
		if err != nil {
			return "", err
		}
		for _, thread := range threads(list.All("cm")) {
			for i, e := range thread {
				lines = append(lines, s.comment(e, i > 0).String())
			}
		}
	}
	return strings.Join(lines, "\n"), nil
}

// threads groups comments with their replies. A modern comment holds them, and an old reply names its comment.
func threads(comments []*ooxml.Element) (found [][]*ooxml.Element) {
	key := func(e *ooxml.Element) string { return e.Attr("authorId") + " " + e.Attr("idx") }
	places := map[string]int{}
	for _, e := range comments {
		if parent := e.Find("parentCm"); parent != nil {
			if place, ok := places[key(parent)]; ok {
				found[place] = append(found[place], e)
				continue
			}
		}
		places[key(e)] = len(found)
		found = append(found, append([]*ooxml.Element{e}, e.Child("replyLst").All("reply")...))
	}
	return found
}

func (s *slide) comment(e *ooxml.Element, isReply bool) markdown.Comment {
	comment := markdown.Comment{
		Author:   s.authors[e.Attr("authorId")],
		Text:     cmp.Or(e.Child("text").Content(), ooxml.DrawingText(e.Child("txBody"))),
		Reply:    isReply,
		Resolved: e.Attr("status") == "resolved" || e.Attr("status") == "closed",
	}
	anchor := cmp.Or(e.Find("spMk"), e.Find("picMk"), e.Find("graphicFrameMk"))
	if on := s.byID[anchor.Attr("id")]; on != nil {
		comment.On = on.name()
	}
	return comment
}
