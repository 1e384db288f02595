package cli

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/xuri/excelize/v2"

	"gander/backend/testkit"
)

// sentence is 64 bytes long.
const sentence = "The rent is due on the first, and the tenant pays for heating.\n "

var limits = []struct {
	name        string
	under, over int
	says        string
	try         func(*trial)
}{
	{"message", 8*MB - kB, 2 * GB, "8 MB", func(l *trial) {
		l.model.Script(done)
		l.gander("run", "-i", l.file("message.txt", prose(l.n)))
	}},
	{"settings", 4*MB - kB, GB, "4 MB", func(l *trial) {
		l.model.Script(done)
		testkit.OK(
			l.t,
			os.Rename(
				l.file("settings", repeated("skills_off:\n", "- a-skill-name1\n", l.n/16, "")),
				filepath.Join(l.home, "settings.yaml"),
			),
		)
		l.gander("run", "-t", "Go")
	}},
	{"reply", 255 * MB, 4 * GB, "256 MB", func(l *trial) {
		chunk := `data: {"choices":[{"delta":{"content":"` + strings.Repeat("word ", 16) + `"}}]}` + "\n\n"
		l.env = append(
			l.env,
			"OPENAI_BASE_URL="+l.serve(
				"text/event-stream",
				repeated("", chunk, l.n/len(chunk), `data: {"choices":[{"finish_reason":"stop"}]}`+"\n\n"),
			),
		)
		l.gander("run", "-t", "Go")
	}},
	{"text to read", 64*MB - kB, 2 * GB, "64 MB", func(l *trial) { l.read(l.file("a.txt", prose(l.n))) }},
	{"text to edit", 64*MB - kB, 2 * GB, "64 MB", func(l *trial) {
		l.call(
			testkit.Tool(
				"edit_file",
				"path",
				l.file("a.txt", repeated("Title\n", sentence, l.n/64, "")),
				"old_text",
				"Title",
				"new_text",
				"Heading",
			),
		)
	}},
	{"pixels", 119_000_000, 2_000_000_000, "120 million", func(l *trial) {
		l.read(
			l.file(
				"a.png",
				func(w io.Writer) { _ = png.Encode(w, image.NewGray(image.Rect(0, 0, 20_000, l.n/20_000))) },
			),
		)
		l.refused = l.refused || strings.Contains(l.said, "left out")
	}},
	{"files named", 19_900, 100_000, "20000", func(l *trial) {
		for i := range l.n {
			testkit.Write(l.t, l.folder, fmt.Sprint(i, ".txt"), "")
		}
		l.call(testkit.Tool("move_files", "moves", []map[string]string{{"from": "*.txt", "to": "sorted/"}}))
	}},
	{"zipped bytes", 15 * GB, 32 * GB, "16 GB", func(l *trial) {
		l.call(
			testkit.Tool(
				"unzip_file",
				"path",
				l.zip("a.zip", map[string]content{"zeros": repeated("", string(make([]byte, MB)), l.n/MB, "")}),
				"to",
				"out",
			),
		)
	}},
	{"zipped files", 99_000, 1_000_000, "files", func(l *trial) {
		l.call(testkit.Tool("unzip_file", "path", l.zip("a.zip", emptyFiles(l.n)), "to", "out"))
	}},
	{"web page", 8*MB - kB, 60 * MB, "8 MB", func(l *trial) {
		l.call(
			testkit.Tool(
				"fetch_page",
				"url",
				l.serve("text/html", repeated("<html><body><article>", "<p>"+sentence+"</p>", l.n/71, "")),
			),
		)
	}},
	{"download", 2*GB - MB, 64 * GB, "2 GB", func(l *trial) {
		l.call(testkit.Tool("download_file", "url", l.serve("application/octet-stream", prose(l.n)), "path", "a.bin"))
	}},
	{"extension's message", 63 * MB, 256 * MB, "64 MB", func(l *trial) {
		l.call(
			testkit.Tool("kit__fill", "text", fmt.Sprint(l.n)),
			"--with-extension",
			"kit:"+testkit.ServerCommand("vast"),
		)
	}},
	{"extension's tools", 4_990, 100_000, "5000", func(l *trial) {
		server := mcp.NewServer(&mcp.Implementation{Name: "many"}, nil)
		for i := range l.n {
			server.AddTool(
				&mcp.Tool{
					Name:        fmt.Sprint("tool", i),
					Description: sentence,
					InputSchema: json.RawMessage(`{"type":"object"}`),
				},
				func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
					return &mcp.CallToolResult{}, nil
				},
			)
		}
		site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
		defer site.Close()
		l.model.Script(done)
		l.gander("run", "-t", "Go", "--with-streamable-http-extension", site.URL)
		l.refused = l.said != "All done.\n"
	}},
	{
		"table's rows",
		1_048_000,
		15_000_000,
		"rows",
		func(l *trial) { l.total(l.file("a.csv", repeated("A,B\n", "1,2\n", l.n, ""))) },
	},
	{"table's cells", 19_900_000, 33_000_000, "cells", func(l *trial) {
		l.total(
			l.file(
				"a.csv",
				repeated("A"+strings.Repeat(",B", 99)+"\n", "1"+strings.Repeat(",2", 99)+"\n", l.n/100, ""),
			),
		)
	}},
	{"workbook to read", 500 * MB, 2 * GB, "512 MB", func(l *trial) {
		row := `<row><c><v>1</v></c>` + strings.Repeat(
			`<c t="inlineStr"><is><t>`+sentence+`</t></is></c>`,
			5,
		) + `</row>`
		l.total(l.workbook(row, l.n/len(row)))
	}},
	{"workbook to edit", 63 * MB, 300 * MB, "64 MB", func(l *trial) {
		const rowBytes = 345
		book := excelize.NewFile()
		defer book.Close()
		rows, _ := book.NewStreamWriter("Sheet1")
		for i := range l.n / rowBytes {
			testkit.OK(l.t, rows.SetRow(fmt.Sprint("A", i+1), slices.Repeat([]any{1234.5}, 10)))
		}
		testkit.OK(l.t, rows.Flush())
		l.call(
			testkit.Tool(
				"write_sheet",
				"path",
				l.file("a.xlsx", func(w io.Writer) { _ = book.Write(w) }),
				"start",
				"A2",
				"rows",
				[][]int{{1}},
			),
		)
	}},
	{"workbook to edit, with unnumbered rows", 63 * MB, 300 * MB, "64 MB", func(l *trial) {
		row := `<row>` + strings.Repeat(`<c><v>1234.5</v></c>`, 10) + `</row>`
		l.call(testkit.Tool("write_sheet", "path", l.workbook(row, l.n/len(row)), "start", "A2", "rows", [][]int{{1}}))
	}},
	{"cells to write", 199_000, 5_000_000, "cells", func(l *trial) {
		l.call(testkit.Tool("write_sheet", "path", "a.xlsx", "rows", slices.Repeat([][]int{make([]int, 10)}, l.n/10)))
	}},
	{
		"Word part",
		63 * MB,
		500 * MB,
		"64 MB",
		func(l *trial) { l.read(l.word(paragraph(strings.Repeat(sentence, 4)), l.n/290)) },
	},
	{"Word elements", 1_990_000, 7_000_000, "elements", func(l *trial) { l.read(l.word(paragraph("a"), l.n/3)) }},
	{"Word nesting", 190, 1_000_000, "200", func(l *trial) {
		l.read(l.word(strings.Repeat("<w:sdt>", l.n)+paragraph("a")+strings.Repeat("</w:sdt>", l.n), 1))
	}},
	{"Word file to edit", 255 * MB, 2 * GB, "256 MB", func(l *trial) {
		l.call(
			testkit.Tool(
				"edit_document",
				"path",
				l.word(paragraph(strings.Repeat(sentence, 4)), l.n/290),
				"old_text",
				"Title",
				"new_text",
				"Heading",
			),
		)
	}},
	{"Markdown to Word", MB - kB, 20 * MB, "1 MB", func(l *trial) { l.compose("a.docx", sentence+"\n", l.n/66) }},
	{"Markdown to PDF", MB - kB, 20 * MB, "1 MB", func(l *trial) { l.compose("a.pdf", sentence+"\n", l.n/66) }},
	{"slides", 999, 50_000, "1000", func(l *trial) { l.compose("a.pptx", "# Slide\n\nText\n\n", l.n) }},
	{"chart", 1000, 1_000_000, "1000", func(l *trial) {
		series := slices.Repeat([]map[string]any{{"name": "a", "values": make([]int, l.n)}}, 8)
		l.call(
			testkit.Tool(
				"show_chart",
				"kind",
				"line",
				"title",
				"A",
				"labels",
				slices.Repeat([]string{"a"}, l.n),
				"series",
				series,
			),
		)
	}},
	{
		"note",
		2000,
		20 * MB,
		"2000",
		func(l *trial) { l.call(testkit.Tool("remember", "text", strings.Repeat("a", l.n))) },
	},
	{"transcript", 510 * MB, 4 * GB, "512 MB", func(l *trial) {
		say := func(role string) string {
			return fmt.Sprintf(
				`{"type":%q,"sessionId":"a1","message":{"content":%q}}`+"\n",
				role,
				strings.Repeat(sentence, 64),
			)
		}
		turn := say("user") + say("assistant")
		l.gander("import", l.file("a.jsonl", repeated("", turn, l.n/len(turn), "")))
	}},
	{"recipe", MB - kB, GB, "1 MB", func(l *trial) { l.recipe("prompt: |\n", "  "+sentence[:61]+"\n", l.n/64) }},
	{"recipe's nesting", 60, 400_000, "depth", func(l *trial) {
		l.recipe("prompt: a\nextra: ", strings.Repeat("[", l.n)+strings.Repeat("]", l.n), 1)
	}},
	{"recipe's loop", 9_999, 1_000_000_000, "10000", func(l *trial) {
		l.recipe("prompt: ", fmt.Sprintf("a{%% for i in range(%d) %%}a{%% endfor %%}", l.n), 1)
	}},
	{"attachments", 250 * MB, 3000 * MB, "256", func(l *trial) {
		l.model.Script(done)
		files, _ := json.Marshal(slices.Repeat([]string{l.file("a.txt", prose(l.n/50))}, 50))
		l.click("Chats.Start", fmt.Sprintf(`[{"folder":%q},"Look",%s]`, l.folder, files))
	}},
	{"pasted extensions", MB - kB, 40 * MB, "1 MB", func(l *trial) {
		l.click(
			"Proposals.Find",
			fmt.Sprintf(
				`[{"place":"text","text":%q}]`,
				strings.Repeat(sentence, l.n/64)+"```json\n"+`{"mcpServers":{"a":{"command":"a"}}}`+"\n```",
			),
		)
	}},
	{"bundle's files", 249_000, 2_000_000, "250000", func(l *trial) {
		files := emptyFiles(l.n)
		files["manifest.json"] = repeated(
			`{"manifest_version":"0.4","name":"a","version":"1.0.0","description":"A","author":{"name":"A"},`+
				`"server":{"type":"binary","entry_point":"0/0","mcp_config":{"command":"${__dirname}/0/0"}}}`,
			"",
			0,
			"",
		)
		l.click("Proposals.Find", fmt.Sprintf(`[{"place":"bundle","text":%q}]`, l.zip("a.mcpb", files)))
	}},
}

// Content is written as it is made, since some is larger than the memory.
type content func(io.Writer)

func repeated(head, part string, times int, tail string) content {
	return func(w io.Writer) {
		buffer := bufio.NewWriterSize(w, min(MB, len(part)*times))
		_, err := buffer.WriteString(head)
		for i := 0; i < times && err == nil; i++ {
			_, err = buffer.WriteString(part)
		}
		_, _ = buffer.WriteString(tail)
		_ = buffer.Flush()
	}
}

func prose(size int) content { return repeated("", sentence, size/len(sentence), "") }

func emptyFiles(count int) map[string]content {
	files := map[string]content{}
	for i := range count {
		files[fmt.Sprint(i%100, "/", i)] = nil
	}
	return files
}

func (l *trial) file(name string, write content) string {
	file, err := os.Create(filepath.Join(l.folder, name))
	testkit.OK(l.t, err)
	write(file)
	testkit.OK(l.t, file.Close())
	return file.Name()
}

func (l *trial) zip(name string, parts map[string]content) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	archive.RegisterCompressor(
		zip.Deflate,
		func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) },
	)
	for part, write := range parts {
		if write == nil {
			_, _ = archive.CreateHeader(&zip.FileHeader{Name: part})
		} else if w, err := archive.Create(part); err == nil {
			write(w)
		}
	}
	testkit.OK(l.t, archive.Close())
	return l.file(name, func(w io.Writer) { _, _ = packed.WriteTo(w) })
}

func (l *trial) serve(kind string, write content) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		write(w)
	}))
	l.t.Cleanup(site.Close)
	return site.URL
}

const office = "http://schemas.openxmlformats.org/"

func relationship(kind, target string) content {
	return repeated(`<Relationships xmlns="`+office+`package/2006/relationships"><Relationship Id="r1" Type="`+office+
		`officeDocument/2006/relationships/`+kind+`" Target="`+target+`"/></Relationships>`, "", 0, "")
}

func paragraph(text string) string { return "<w:p><w:r><w:t>" + text + "</w:t></w:r></w:p>" }

func (l *trial) word(body string, times int) string {
	return l.zip("a.docx", map[string]content{
		"[Content_Types].xml": repeated(`<Types xmlns="`+office+`package/2006/content-types"/>`, "", 0, ""),
		"_rels/.rels":         relationship("officeDocument", "word/document.xml"),
		"word/document.xml": repeated(
			`<w:document xmlns:w="`+office+`wordprocessingml/2006/main"><w:body>`+paragraph("Title"),
			body,
			times,
			"</w:body></w:document>",
		),
	})
}

func (l *trial) workbook(row string, times int) string {
	space := ` xmlns="` + office + `spreadsheetml/2006/main"`
	return l.zip("a.xlsx", map[string]content{
		"[Content_Types].xml":        repeated(`<Types xmlns="`+office+`package/2006/content-types"/>`, "", 0, ""),
		"_rels/.rels":                relationship("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": relationship("worksheet", "worksheets/sheet1.xml"),
		"xl/workbook.xml": repeated(`<workbook`+space+` xmlns:r="`+office+`officeDocument/2006/relationships">`+
			`<sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>`, "", 0, ""),
		"xl/styles.xml":            repeated(`<styleSheet`+space+`><cellXfs><xf/></cellXfs></styleSheet>`, "", 0, ""),
		"xl/worksheets/sheet1.xml": repeated(`<worksheet`+space+`><sheetData>`, row, times, "</sheetData></worksheet>"),
	})
}

func (l *trial) total(path string) {
	l.call(testkit.Tool("query_table", "path", path, "totals", []map[string]string{{"op": "count"}}))
}

func (l *trial) compose(path, markdown string, times int) {
	l.call(testkit.Tool("write_document", "path", path, "content", strings.Repeat(markdown, times)))
}

func (l *trial) recipe(head, part string, times int) {
	l.gander("recipe", "validate", l.file("a.yaml", repeated("title: A\ndescription: A\n"+head, part, times, "\n")))
}
