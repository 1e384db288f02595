package extension

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/extension/tool"
)

// outputOf folds a result of any number and kind of parts into one output.
func outputOf(result *mcp.CallToolResult) tool.Output {
	output := tool.Output{Failed: result.IsError, Raw: reencode(result)}
	var texts []string
	for _, content := range result.Content {
		if text := addPart(&output, content); text != "" {
			texts = append(texts, text)
		}
	}
	if result.StructuredContent != nil {
		var data bytes.Buffer
		encoder := json.NewEncoder(&data)
		encoder.SetEscapeHTML(false)
		// The content came as JSON, so it can be encoded again.
		_ = encoder.Encode(result.StructuredContent)
		if structured := strings.TrimSpace(data.String()); !repeats(structured, texts) {
			texts = append(texts, withoutAttached(&output, structured))
		}
	}
	output.Text = strings.Join(texts, "\n")
	return output
}

// addPart returns the text of a part, or adds the part to the pictures or the files.
func addPart(o *tool.Output, content mcp.Content) (text string) {
	switch part := content.(type) {
	case *mcp.TextContent:
		return part.Text
	case *mcp.ResourceLink:
		return strings.TrimSpace(fmt.Sprintf("Link: %s %s %s", part.Name, part.URI, part.Description))
	case *mcp.ImageContent:
		return addResource(o, &mcp.ResourceContents{MIMEType: cmp.Or(part.MIMEType, "image/png"), Blob: part.Data})
	case *mcp.AudioContent:
		o.Files = append(o.Files, tool.File{MediaType: part.MIMEType, Data: part.Data})
	case *mcp.EmbeddedResource:
		return addResource(o, cmp.Or(part.Resource, &mcp.ResourceContents{}))
	default:
		return "(A part of a kind that no result may hold is left out.)"
	}
	return ""
}

func addResource(o *tool.Output, resource *mcp.ResourceContents) (text string) {
	switch {
	case len(resource.Blob) == 0:
	case isPicture(resource):
		o.Pictures = append(o.Pictures, tool.Picture{MediaType: resource.MIMEType, Data: resource.Blob})
	default:
		address, _, _ := strings.Cut(resource.URI, "?")
		name := address[strings.LastIndex(address, "/")+1:]
		o.Files = append(o.Files, tool.File{Name: name, MediaType: resource.MIMEType, Data: resource.Blob})
		if isPlainText(resource) {
			return cmp.Or(resource.Text, string(resource.Blob))
		}
	}
	return resource.Text
}

// isPicture reports whether a model can be shown an image. Any other, such as an SVG or a TIFF, is kept as a file.
func isPicture(resource *mcp.ResourceContents) bool {
	shown := []string{"image/png", "image/jpeg", "image/gif", "image/webp"}
	return slices.Contains(shown, resource.MIMEType) || slices.Contains(shown, http.DetectContentType(resource.Blob))
}

func isPlainText(resource *mcp.ResourceContents) bool {
	isLabelled := strings.HasPrefix(resource.MIMEType, "text/") || strings.HasSuffix(resource.MIMEType, "json")
	return isLabelled && utf8.Valid(resource.Blob) && !bytes.Contains(resource.Blob, []byte{0})
}

// withoutAttached takes the pictures and files out of structured content, where some servers send them once more.
func withoutAttached(o *tool.Output, structured string) string {
	leaveOut := func(data []byte) {
		if len(data) > 0 {
			structured = strings.ReplaceAll(structured, `"`+base64.StdEncoding.EncodeToString(data)+`"`, `"(attached)"`)
		}
	}
	for _, picture := range o.Pictures {
		leaveOut(picture.Data)
	}
	for _, file := range o.Files {
		leaveOut(file.Data)
	}
	return structured
}

// repeats reports whether the texts already say all that structured content does. Servers are
// told to send it as text too, and their libraries put a plain value or a list under a single key.
func repeats(structured string, texts []string) bool {
	value := decodeExactly(structured)
	isSaid := func(value any) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return says(text, value) })
	}
	if isSaid(value) {
		return true
	}
	object, _ := value.(map[string]any)
	inner := cmp.Or(object["result"], object["content"])
	if len(object) != 1 || inner == nil {
		return false
	}
	items, _ := inner.([]any)
	return isSaid(inner) || len(items) > 0 && slices.EqualFunc(texts, items, says)
}

func says(text string, value any) bool {
	return value == text || value != nil && reflect.DeepEqual(decodeExactly(text), value)
}

// decodeExactly decodes JSON without rounding its numbers. It returns nil for any other text.
func decodeExactly(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	// A text that is not JSON leaves the value nil.
	_ = decoder.Decode(&value)
	return value
}
