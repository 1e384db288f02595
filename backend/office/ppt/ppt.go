// Package ppt reads the presentations of PowerPoint 97-2003, as [MS-PPT] describes them.
//
// They are parsed here because the libraries for this format do not say where a slide begins, break tables into
// lines, and read 10³ as 103.
package ppt

import (
	"context"
	"fmt"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/markdown"
	"gander/backend/office/officeart"
	"gander/backend/office/reading"
	"gander/backend/office/richtext"
)

// These are the types of the records that are read.
const (
	typeDocument      = 0x03E8
	typeSlide         = 0x03EE
	typeSlideAtom     = 0x03EF
	typeEnvironment   = 0x03F2
	typeSlideEntry    = 0x03F3
	typeShowInfo      = 0x03F9
	typeObjectList    = 0x0409
	typeDrawingGroup  = 0x040B
	typeDrawing       = 0x040C
	typeFonts         = 0x07D5
	typeObjectRef     = 0x0BC1
	typePlaceholder   = 0x0BC3
	typeOutlineRef    = 0x0F9E
	typeTextHeader    = 0x0F9F
	typeWideText      = 0x0FA0
	typeTextStyles    = 0x0FA1
	typeNarrowText    = 0x0FA8
	typeNumberings    = 0x0FAC
	typeFont          = 0x0FB7
	typeString        = 0x0FBA
	typeLinkID        = 0x0FD3
	typeLink          = 0x0FD7
	typeHeaders       = 0x0FD9
	typeHeadersAtom   = 0x0FDA
	typeLinkedRange   = 0x0FDF
	typeSlideList     = 0x0FF0
	typeAction        = 0x0FF2
	typeActionAtom    = 0x0FF3
	typeEdit          = 0x0FF5
	typeTags          = 0x1388
	typeBinaryTag     = 0x138A
	typeBinaryTagData = 0x138B
	typeComment       = 0x2EE0
	typeSharedDrawing = 0xF000
)

// A reader holds what is known of the whole presentation.
type reader struct {
	stream compound.Bytes
	// offsets holds where the latest version of each object lies, by its ID.
	offsets  map[int]int
	document *richtext.Document
	pictures officeart.Store
	fonts    []string
	links    map[int]string
	// plainShapes holds the kinds of the current page's shapes that have no text.
	plainShapes []string
}

// A page is a slide or its notes.
type page struct {
	objectID, id int
	// outline holds the texts that the list of slides keeps for the page's placeholders.
	outline [][]officeart.Record
}

// Read returns the selected slides, or the pictures that the selection asks for.
func Read(ctx context.Context, file *compound.Storage, selection reading.Selection) (reading.Content, error) {
	const slideList, notesList = 0, 2
	r := &reader{stream: file.Stream("PowerPoint Document"), document: richtext.NewDocument(selection)}
	top, err := r.findTop(file.Stream("Current User"))
	if err != nil {
		return reading.Content{}, err
	}
	r.readShared(top, file.Stream("Pictures"))
	notes := map[int]page{}
	for _, p := range pagesOf(top, notesList) {
		notes[p.id] = p
	}
	var slides []richtext.Slide
	for _, p := range pagesOf(top, slideList) {
		if err := ctx.Err(); err != nil {
			return reading.Content{}, err
		}
		slides = append(slides, r.slide(p, notes))
	}
	const footersOfSlides = 3
	for _, headers := range top.All(typeHeaders) {
		if headers.Instance == footersOfSlides {
			r.document.Margin("footer", footerOf(headers))
		}
	}
	return r.document.Slides(slides)
}

// findTop follows the saves from the latest back to the first, and returns the document's record.
func (r *reader) findTop(user compound.Bytes) (officeart.Record, error) {
	const encryptedToken, idBits = 0xF3D1C4DF, 20
	if user.Uint32(12) == encryptedToken {
		return officeart.Record{}, reading.ErrLockedForGood
	}
	r.offsets = map[int]int{}
	latest := officeart.At(r.stream, user.Uint32(16))
	unread := len(r.stream)
	for edit := latest; edit.Type == typeEdit && unread > 0; edit = officeart.At(r.stream, edit.Data.Uint32(8)) {
		list := officeart.At(r.stream, edit.Data.Uint32(12)).Data
		unread -= officeart.HeaderSize + len(list)
		for at := 0; at < len(list); {
			first, count := list.Uint32(at)&(1<<idBits-1), list.Uint32(at)>>idBits
			at += 4
			for id := first; id < first+count && at < len(list); id, at = id+1, at+4 {
				if _, isLater := r.offsets[id]; !isLater {
					r.offsets[id] = list.Uint32(at)
				}
			}
		}
	}
	top := r.take(latest.Data.Uint32(16))
	if top.Type != typeDocument {
		return officeart.Record{}, fmt.Errorf("%w: its list of slides is missing", reading.ErrDamaged)
	}
	return top, nil
}

// take returns an object. Its size counts towards the limit on text, so that a file cannot name one without end.
func (r *reader) take(id int) officeart.Record {
	offset, isListed := r.offsets[id]
	object := officeart.At(r.stream, offset)
	if !isListed || !r.document.Spend(len(object.Data)) {
		return officeart.Record{}
	}
	return object
}

func (r *reader) readShared(top officeart.Record, pictures compound.Bytes) {
	const fontNameSize, linkTarget = 64, 1
	store := top.Child(typeDrawingGroup, typeSharedDrawing, officeart.TypePictureStore)
	r.pictures = officeart.Store{Entries: store.All(officeart.TypeStoredPicture), Stream: pictures}
	for _, font := range top.Child(typeEnvironment, typeFonts).All(typeFont) {
		name, _, _ := strings.Cut(font.Data.Slice(0, fontNameSize).UTF16(), "\x00")
		r.fonts = append(r.fonts, name)
	}
	r.links = map[int]string{}
	for _, link := range top.Child(typeObjectList).All(typeLink) {
		r.links[link.Child(typeLinkID).Data.Uint32(0)] = stringOf(link, linkTarget)
	}
}

// stringOf returns the string in a record that has an instance number.
func stringOf(parent officeart.Record, instance int) string {
	for _, child := range parent.All(typeString) {
		if child.Instance == instance {
			return child.Data.UTF16()
		}
	}
	return ""
}

func footerOf(headers officeart.Record) string {
	const hasFooter, footerString = 0x20, 2
	if headers.Child(typeHeadersAtom).Data.Uint16(2)&hasFooter == 0 {
		return ""
	}
	return stringOf(headers, footerString)
}

// pagesOf reads one of the lists of pages.
func pagesOf(top officeart.Record, instance int) (pages []page) {
	for _, list := range top.All(typeSlideList) {
		if list.Instance != instance {
			continue
		}
		for _, record := range list.Children() {
			if record.Type == typeSlideEntry {
				pages = append(pages, page{objectID: record.Data.Uint32(0), id: record.Data.Uint32(12)})
			} else if len(pages) > 0 {
				pages[len(pages)-1].addToOutline(record)
			}
		}
	}
	return pages
}

func (p *page) addToOutline(record officeart.Record) {
	if record.Type == typeTextHeader {
		p.outline = append(p.outline, nil)
	}
	if last := len(p.outline) - 1; last >= 0 {
		p.outline[last] = append(p.outline[last], record)
	}
}

func (r *reader) slide(p page, notes map[int]page) richtext.Slide {
	const isHidden, author, text = 4, 0, 1
	object := r.take(p.objectID)
	if object.Type != typeSlide {
		return richtext.Slide{Text: "[This slide is damaged.]"}
	}
	blocks := []string{r.drawing(object, p)}
	for _, tag := range object.Child(typeTags).All(typeBinaryTag) {
		for _, comment := range tag.Child(typeBinaryTagData).All(typeComment) {
			blocks = append(
				blocks,
				markdown.Comment{Author: stringOf(comment, author), Text: stringOf(comment, text)}.String(),
			)
		}
	}
	r.document.Margin("footer", footerOf(object.Child(typeHeaders)))
	slide := richtext.Slide{
		Text:     markdown.JoinBlocks(blocks...),
		IsHidden: object.Child(typeShowInfo).Data.Uint16(10)&isHidden != 0,
	}
	if own, hasNotes := notes[object.Child(typeSlideAtom).Data.Uint32(16)]; hasNotes {
		slide.Notes = r.drawing(r.take(own.objectID), own)
	}
	return slide
}
