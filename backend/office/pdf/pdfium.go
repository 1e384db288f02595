package pdf

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf16"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"
)

// maxStringBytes is the longest value of a field, note or address that is fetched.
const maxStringBytes = 1 << 20

// A pdfium calls the C functions of one instance of PDFium, which its public headers (fpdf_*.h) document. Handles and
// pointers are ints, and 0 is null. If the instance crashes or is stopped, a call panics, and the reader of a page or
// of the file recovers.
//
// go-pdfium's own wrappers are passed over for two reasons. They give an object a new handle each time that it is
// fetched, so that a glyph cannot be traced to its place in the order of drawing. And they allocate in the instance
// for each result, which makes the calls for a page three times as many.
type pdfium struct {
	ctx       context.Context
	lookUp    reflect.Value
	functions map[string]api.Function
	memory    api.Memory
	// out is room in the instance for the results of one call.
	out   int
	stack [12]uint64
	// isClosed is set once the instance has ended. Its memory is then gone, and must not be touched.
	isClosed bool
}

// bind reaches the module of an instance by reflection, since its type is internal to go-pdfium.
func bind(ctx context.Context, instance gopdfium.Pdfium) *pdfium {
	module := reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Module")
	p := &pdfium{
		ctx:       ctx,
		lookUp:    module.MethodByName("ExportedFunction"),
		functions: map[string]api.Function{},
		memory:    module.MethodByName("Memory").Call(nil)[0].Interface().(api.Memory),
	}
	p.out = p.allocate(64)
	return p
}

// call calls a function that returns an integer, a handle or nothing.
func (p *pdfium) call(name string, arguments ...int) int {
	for i, argument := range arguments {
		p.stack[i] = api.EncodeI32(int32(argument))
	}
	p.invoke(name)
	return int(api.DecodeI32(p.stack[0]))
}

// is calls a function that returns a truth value.
func (p *pdfium) is(name string, arguments ...int) bool { return p.call(name, arguments...) > 0 }

// callFloat calls a function that returns a double.
func (p *pdfium) callFloat(name string, arguments ...int) float64 {
	p.call(name, arguments...)
	return api.DecodeF64(p.stack[0])
}

// invoke calls a function with the arguments that are on the stack.
func (p *pdfium) invoke(name string) {
	p.checkOpen()
	function, isKnown := p.functions[name]
	if !isKnown {
		function = p.lookUp.Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(api.Function)
		p.functions[name] = function
	}
	if err := function.CallWithStack(p.ctx, p.stack[:]); err != nil {
		var exit *sys.ExitError
		p.isClosed = errors.As(err, &exit) || p.ctx.Err() != nil
		// The other lines are a trace of the instance's stack.
		reason, _, _ := strings.Cut(err.Error(), "\n")
		panic(reason)
	}
}

func (p *pdfium) checkOpen() {
	if p.isClosed {
		panic("PDFium has stopped")
	}
}

// allocate returns zeroed memory in the instance.
func (p *pdfium) allocate(size int) int {
	pointer := p.call("malloc", size)
	if pointer == 0 {
		panic("it needs more than 1 GB of memory")
	}
	clear(p.bytes(pointer, size))
	return pointer
}

// bytes returns a view of the instance's memory, which holds until the next call.
func (p *pdfium) bytes(pointer, size int) []byte {
	p.checkOpen()
	view, isInside := p.memory.Read(uint32(pointer), uint32(size))
	if !isInside {
		panic("PDFium gave an address outside its memory")
	}
	return view
}

// put copies data into the instance, with a zero after it. It stays there for as long as the instance does.
func (p *pdfium) put(data []byte) int {
	pointer := p.allocate(len(data) + 1)
	copy(p.bytes(pointer, len(data)), data)
	return pointer
}

// key returns a short constant as a C string, which holds until key is called again.
func (p *pdfium) key(name string) int {
	const offset = 32
	copy(p.bytes(p.out+offset, offset), name+"\x00")
	return p.out + offset
}

// outInt returns the result at an index, counted in ints from p.out. outFloat and outDouble do likewise.
func (p *pdfium) outInt(index int) int {
	return int(int32(binary.LittleEndian.Uint32(p.bytes(p.out+4*index, 4))))
}

func (p *pdfium) outFloat(index int) float64 {
	return finite(float64(math.Float32frombits(uint32(p.outInt(index)))))
}

func (p *pdfium) outDouble(index int) float64 {
	return finite(math.Float64frombits(binary.LittleEndian.Uint64(p.bytes(p.out+8*index, 8))))
}

// finite keeps the numbers of a damaged file within what arithmetic and sorting can take.
func finite(number float64) float64 {
	const limit = 1e6
	if math.IsNaN(number) {
		return 0
	}
	return min(max(number, -limit), limit)
}

// rect calls a function whose last argument is an FS_RECTF to fill. It returns an empty box if that fails.
func (p *pdfium) rect(name string, arguments ...int) box {
	if !p.is(name, append(arguments, p.out)...) {
		return box{}
	}
	return boxAround(point{p.outFloat(0), p.outFloat(1)}, point{p.outFloat(2), p.outFloat(3)})
}

// matrix calls a function whose last argument is an FS_MATRIX to fill.
func (p *pdfium) matrix(name string, arguments ...int) matrix {
	if !p.is(name, append(arguments, p.out)...) {
		return identity
	}
	return matrix{p.outFloat(0), p.outFloat(1), p.outFloat(2), p.outFloat(3), p.outFloat(4), p.outFloat(5)}
}

// buffer calls a function whose last arguments are a buffer and its size, and which returns the size that it needs.
func (p *pdfium) buffer(name string, arguments ...int) []byte {
	size := p.call(name, append(arguments, 0, 0)...)
	if size <= 0 {
		return nil
	}
	if size > maxStringBytes {
		panic("it holds a value of more than 1 MB")
	}
	pointer := p.allocate(size)
	defer p.call("free", pointer)
	p.call(name, append(arguments, pointer, size)...)
	return bytes.Clone(p.bytes(pointer, size))
}

// text calls a function that fills a buffer with UTF-16, and returns that as one line.
func (p *pdfium) text(name string, arguments ...int) string {
	return fromUTF16(p.buffer(name, arguments...))
}

// tagText is like text, for the functions on marked content, which give the size through a further argument.
func (p *pdfium) tagText(name string, arguments ...int) string {
	const room = 16
	if !p.is(name, append(arguments, p.out+4, room, p.out)...) {
		return ""
	}
	size := min(p.outInt(0), maxStringBytes)
	if size <= room {
		return fromUTF16(p.bytes(p.out+4, size))
	}
	pointer := p.allocate(size)
	defer p.call("free", pointer)
	p.call(name, append(arguments, pointer, size, p.out)...)
	return fromUTF16(p.bytes(pointer, size))
}

func fromUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return oneLine(string(utf16.Decode(units)))
}

// narrowText calls a function that fills a buffer with ASCII or UTF-8, and returns that as one line.
func (p *pdfium) narrowText(name string, arguments ...int) string {
	return oneLine(strings.ToValidUTF8(string(p.buffer(name, arguments...)), "\uFFFD"))
}

func oneLine(text string) string {
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(text, isBlank), " ")
}
