package mailfile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gander/backend/office/codepage"
	"gander/backend/office/compound"
)

// These are the IDs of the properties that are read. [MS-OXPROPS] has them with the prefix PidTag.
const (
	tagImportance            = 0x0017
	tagMessageClass          = 0x001A
	tagSubject               = 0x0037
	tagClientSubmitTime      = 0x0039
	tagSentRepresentingName  = 0x0042
	tagReplyRecipientNames   = 0x0050
	tagStartDate             = 0x0060
	tagEndDate               = 0x0061
	tagSentRepresentingEmail = 0x0065
	tagTransportHeaders      = 0x007D
	tagRecipientType         = 0x0C15
	tagSenderName            = 0x0C1A
	tagSenderEmail           = 0x0C1F
	tagDisplayBcc            = 0x0E02
	tagDisplayCc             = 0x0E03
	tagDisplayTo             = 0x0E04
	tagMessageDeliveryTime   = 0x0E06
	tagBody                  = 0x1000
	tagRTFCompressed         = 0x1009
	tagHTML                  = 0x1013
	tagDisplayName           = 0x3001
	tagEmailAddress          = 0x3003
	tagAttachData            = 0x3701
	tagAttachFilename        = 0x3704
	tagAttachLongFilename    = 0x3707
	tagAttachLongPathname    = 0x370D
	tagAttachMIMETag         = 0x370E
	tagSMTPAddress           = 0x39FE
	tagInternetCodepage      = 0x3FDE
	tagMessageCodepage       = 0x3FFD
	tagSenderSMTPAddress     = 0x5D01
	tagSentRepresentingSMTP  = 0x5D02
)

// These properties have other IDs in each file. [MS-OXPROPS] has them with the prefix PidLid.
const (
	lidLocation              = 0x8208
	lidAppointmentStartWhole = 0x820D
	lidAppointmentEndWhole   = 0x820E
	lidAppointmentSubType    = 0x8215
	lidRecurrencePattern     = 0x8232
)

// These are the sizes of what stands before the list of properties.
const (
	topHeader      = 32
	embeddedHeader = 24
	entryHeader    = 8
)

// properties are those of a message, a recipient or an attachment.
type properties struct {
	storage *compound.Storage
	// numbers holds the values of a fixed size by their IDs.
	numbers  map[int]uint64
	codePage int
}

func readProperties(storage *compound.Storage, headerSize, codePage int) properties {
	p := properties{storage: storage, numbers: map[int]uint64{}, codePage: codePage}
	for entry := range slices.Chunk(storage.Stream("__properties_version1.0").From(headerSize), 16) {
		p.numbers[entry.Uint16(2)] = entry.Uint64(8)
	}
	return p
}

func (p properties) stream(id, valueType int) compound.Bytes {
	return p.storage.Stream(fmt.Sprintf("__substg1.0_%04X%04X", id, valueType))
}

func (p properties) binary(id int) compound.Bytes { return p.stream(id, 0x0102) }

func (p properties) number(id int) int { return int(uint32(p.numbers[id])) }

// text returns the first of some properties that is not empty.
func (p properties) text(ids ...int) string {
	const narrow, wide = 0x001E, 0x001F
	for _, id := range ids {
		value := p.stream(id, wide).UTF16() + codepage.Decode(p.stream(id, narrow), p.codePage)
		value = strings.TrimRight(value, "\x00")
		if value != "" {
			return value
		}
	}
	return ""
}

// time returns the first of some properties that is set, in UTC. Windows counts in tenths of microseconds since 1601.
func (p properties) time(ids ...int) string {
	const ticksPerSecond, secondsUntil1970 = 10_000_000, 11_644_473_600
	for _, id := range ids {
		if ticks := p.numbers[id]; ticks != 0 {
			return time.Unix(int64(ticks/ticksPerSecond)-secondsUntil1970, 0).UTC().Format(time.RFC1123Z)
		}
	}
	return ""
}

// namedIDs returns the IDs that a file gives the named properties, by their numbers in the specification.
func namedIDs(top *compound.Storage) map[int]int {
	const firstID, isNamedByText = 0x8000, 1
	ids := map[int]int{}
	for _, names := range top.Storages("__nameid_version1.0") {
		for entry := range slices.Chunk(names.Stream("__substg1.0_00030102"), 8) {
			if entry.Uint16(4)&isNamedByText == 0 {
				ids[entry.Uint32(0)] = firstID + entry.Uint16(6)
			}
		}
	}
	return ids
}
