package ui

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Size is a width and a height in cells.
type Size struct{ W, H int }

// Block is some styled lines, and the places in them that can be clicked.
type Block struct {
	Lines []string
	zones []zone
}

type zone struct {
	image.Rectangle
	message any
}

// Text returns a block of lines.
func Text(lines ...string) Block { return Block{Lines: lines} }

// Size returns the least that holds the block.
func (b Block) Size() Size {
	size := Size{H: len(b.Lines)}
	for _, line := range b.Lines {
		size.W = max(size.W, Width(line))
	}
	return size
}

// Fit cuts or pads the block to a size.
func (b Block) Fit(size Size) Block {
	fitted := Block{Lines: make([]string, max(0, size.H))}
	copy(fitted.Lines, b.Lines)
	for i, line := range fitted.Lines {
		fitted.Lines[i] = Fit(line, size.W)
	}
	for _, z := range b.zones {
		fitted.zones = append(fitted.zones, zone{z.Intersect(image.Rect(0, 0, size.W, size.H)), z.message})
	}
	return fitted
}

// OnClick makes a click anywhere in the block send a message.
func (b Block) OnClick(message any) Block {
	size := b.Size()
	return b.onClickIn(image.Rect(0, 0, size.W, size.H), message)
}

// onClickIn makes a click in an area send a message. Of areas that overlap, the last wins.
func (b Block) onClickIn(area image.Rectangle, message any) Block {
	b.zones = append(slices.Clip(b.zones), zone{area, message})
	return b
}

// At returns the message of a click, or nil.
func (b Block) At(point image.Point) any {
	for _, z := range slices.Backward(b.zones) {
		if point.In(z.Rectangle) {
			return z.message
		}
	}
	return nil
}

func (b *Block) adopt(other Block, at image.Point) {
	for _, z := range other.zones {
		b.zones = append(b.zones, zone{z.Add(at), z.message})
	}
}

// Stack puts blocks below one another.
func Stack(blocks ...Block) (all Block) {
	for _, block := range blocks {
		all.adopt(block, image.Pt(0, len(all.Lines)))
		all.Lines = append(all.Lines, block.Lines...)
	}
	return all
}

// Beside puts blocks next to one another.
func Beside(blocks ...Block) (all Block) {
	height, x := 0, 0
	for _, block := range blocks {
		height = max(height, len(block.Lines))
	}
	all.Lines = make([]string, height)
	for _, block := range blocks {
		width := block.Size().W
		all.adopt(block, image.Pt(x, 0))
		for i, line := range block.Fit(Size{width, height}).Lines {
			all.Lines[i] += line
		}
		x += width
	}
	return all
}

// Cover lays a block over b, which keeps its size. Either may stick out of the other.
func (b Block) Cover(top Block, at image.Point) Block {
	b.Lines, b.zones = slices.Clone(b.Lines), slices.Clip(b.zones)
	for i, line := range top.Lines {
		if y := at.Y + i; y >= 0 && y < len(b.Lines) {
			under := b.Lines[y]
			width := Width(under)
			from, to := min(max(0, at.X), width), min(max(0, at.X+Width(line)), width)
			b.Lines[y] = cut(under, 0, from) + cut(line, from-at.X, to-at.X) + cut(under, to, width)
		}
	}
	b.adopt(top, at)
	return b
}

// cut returns exactly the cells between two columns. Half of a wide character becomes a space.
func cut(line string, from, to int) string {
	if from >= to {
		return ""
	}
	if Width(ansi.Truncate(line, from, "")) < from {
		return " " + cut(line, from+1, to)
	}
	return Fit(ansi.Cut(line, from, to), to-from)
}

// Centre lays a block over the middle of b.
func (b Block) Centre(top Block) Block {
	outer, inner := b.Size(), top.Size()
	return b.Cover(top, image.Pt(max(0, outer.W-inner.W)/2, max(0, outer.H-inner.H+1)/2))
}

// Faded returns the block as a backdrop: dim, and deaf to clicks.
func (b Block) Faded() Block {
	faded := Block{Lines: make([]string, len(b.Lines))}
	for i, line := range b.Lines {
		faded.Lines[i] = Restyle(Dim, line)
	}
	return faded
}

func (b Block) String() string { return strings.Join(b.Lines, "\n") }
