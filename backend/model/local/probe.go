package local

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
)

// The probe is a made-up model for measuring speed. It has the layers of a model of four billion parameters, and enough
// of them to outgrow a processor's cache.
const (
	probeLayers = 4
	probeWidth  = 2560
	probeInner  = 9216
	probeHeads  = 20
	probeKeys   = 4
	probeTokens = 256
)

// These numbers are the GGUF format's.
const (
	ggufVersion   = 3
	ggufAlignment = 32

	valueUint32  = 4
	valueFloat32 = 6
	valueString  = 8

	tensorFloat32 = 0
	// tensorQ4K packs 256 weights into 144 bytes, as most of each download does.
	tensorQ4K = 12
)

// A section is a list of a GGUF file's header.
type section struct {
	count uint64
	bytes []byte
}

// begin starts an entry.
func (s *section) begin(name string) {
	s.count++
	s.text(name)
}

func (s *section) text(text string) {
	s.uint64(uint64(len(text)))
	s.bytes = append(s.bytes, text...)
}

func (s *section) uint32(number uint32) { s.bytes = binary.LittleEndian.AppendUint32(s.bytes, number) }
func (s *section) uint64(number uint64) { s.bytes = binary.LittleEndian.AppendUint64(s.bytes, number) }

// writeProbe writes a model whose weights are all zero, and returns their size. It is as much work to run as a real
// one.
func writeProbe(path string) (weightBytes int64, err error) {
	values := probeValues()
	tensors, weightBytes := probeTensors()
	header := section{bytes: []byte("GGUF")}
	header.uint32(ggufVersion)
	header.uint64(tensors.count)
	header.uint64(values.count)
	header.bytes = append(header.bytes, values.bytes...)
	header.bytes = append(header.bytes, tensors.bytes...)
	if err := os.WriteFile(path, header.bytes, 0o600); err != nil {
		return 0, err
	}
	return weightBytes, os.Truncate(path, int64(len(header.bytes))+ggufAlignment+weightBytes)
}

func probeValues() (values section) {
	for name, text := range map[string]string{"general.architecture": "llama", "tokenizer.ggml.model": "no_vocab"} {
		values.begin(name)
		values.uint32(valueString)
		values.text(text)
	}
	for name, number := range map[string]uint32{
		"block_count":             probeLayers,
		"embedding_length":        probeWidth,
		"feed_forward_length":     probeInner,
		"vocab_size":              probeTokens,
		"attention.head_count":    probeHeads,
		"attention.head_count_kv": probeKeys,
		"context_length":          DefaultWindow,
	} {
		values.begin("llama." + name)
		values.uint32(valueUint32)
		values.uint32(number)
	}
	values.begin("llama.attention.layer_norm_rms_epsilon")
	values.uint32(valueFloat32)
	values.uint32(math.Float32bits(1e-5))
	return values
}

func probeTensors() (tensors section, weightBytes int64) {
	add := func(name string, sides ...uint64) {
		tensors.begin(name + ".weight")
		tensors.uint32(uint32(len(sides)))
		for _, side := range sides {
			tensors.uint64(side)
		}
		kind := uint32(tensorFloat32)
		size := sides[0] * 4
		if len(sides) == 2 {
			kind = tensorQ4K
			size = sides[0] * sides[1] / 256 * 144
		}
		tensors.uint32(kind)
		tensors.uint64(uint64(weightBytes))
		weightBytes += int64(size)
	}
	const keyWidth = probeWidth / probeHeads * probeKeys
	add("token_embd", probeWidth, probeTokens)
	add("output_norm", probeWidth)
	for i := range probeLayers {
		layer := fmt.Sprintf("blk.%d.", i)
		add(layer+"attn_norm", probeWidth)
		add(layer+"attn_q", probeWidth, probeWidth)
		add(layer+"attn_k", probeWidth, keyWidth)
		add(layer+"attn_v", probeWidth, keyWidth)
		add(layer+"attn_output", probeWidth, probeWidth)
		add(layer+"ffn_norm", probeWidth)
		add(layer+"ffn_gate", probeWidth, probeInner)
		add(layer+"ffn_up", probeWidth, probeInner)
		add(layer+"ffn_down", probeInner, probeWidth)
	}
	return tensors, weightBytes
}
