package planfile

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/turnlog/turnlog/domain/plan"
)

// parseBlocks returns the block structure of a document. Inline markup is left unparsed:
// a plan's structure does not depend on it, and it is where Markdown parsers turn quadratic.
func parseBlocks(source []byte) (ast.Node, error) {
	var seen containers
	blocks := []parser.BlockParser{
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		nestingLimit{parser.NewListParser(), &seen},
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(),
		&nestedFences{BlockParser: parser.NewFencedCodeBlockParser()},
		nestingLimit{parser.NewBlockquoteParser(), &seen},
		commentsOnly{parser.NewHTMLBlockParser()},
		parser.NewParagraphParser(),
	}
	var prioritized []util.PrioritizedValue
	for priority, block := range blocks {
		prioritized = append(prioritized, util.Prioritized(block, priority))
	}
	root := parser.NewParser(parser.WithBlockParsers(prioritized...)).Parse(text.NewReader(source))
	return root, seen.exceeded
}

// containers counts a document's lists and quotes.
type containers struct {
	count    int
	exceeded error
}

// nestingLimit opens no container beyond maxNesting, since each level makes every later line dearer, nor beyond maxLists.
type nestingLimit struct {
	parser.BlockParser
	*containers
}

func (p nestingLimit) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if p.exceeded != nil {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node == nil {
		return nil, state
	}
	line, _ := reader.Position()
	if p.count++; p.count > maxLists {
		p.exceeded = plan.Problemf(line+1, "the plan has more than %d lists and quotes; split it", maxLists)
	} else if ancestors(parent, ast.KindList)+ancestors(parent, ast.KindBlockquote) >= maxNesting {
		p.exceeded = plan.Problemf(line+1, "lists and quotes are nested more than %d deep; flatten them", maxNesting)
	}
	return node, state
}

// ancestors counts the nodes of a kind from node up to the root.
func ancestors(node ast.Node, kind ast.NodeKind) (count int) {
	for ; node != nil; node = node.Parent() {
		if node.Kind() == kind {
			count++
		}
	}
	return count
}

// commentsOnly lets an HTML comment hide its lines, but not a tag such as <details> the lines below it.
type commentsOnly struct{ parser.BlockParser }

func (p commentsOnly) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// nestedFences reads a ```bash block inside a ```markdown one as its author meant it. CommonMark
// ends the outer block with the inner, and then takes the outer's end to open one that hides tasks.
type nestedFences struct {
	parser.BlockParser
	markdown bool // The open block is a Markdown example between three backticks.
	inner    bool // A block inside it is open.
}

var (
	markdownFence = pattern("(?i)^\\s*```\\s*(markdown|mdx?)\\s*$")
	plainFence    = pattern("^ {0,3}```\\s*(\\w[^`]*)?$")
)

func (p *nestedFences) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		p.markdown, p.inner = markdownFence().Match(line), false
	}
	return node, state
}

func (p *nestedFences) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, segment := reader.PeekLine()
	if fence := plainFence().FindSubmatch(line); p.markdown && fence != nil && (p.inner || len(fence[1]) > 0) {
		p.inner = len(fence[1]) > 0
		node.Lines().Append(segment)
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	}
	return p.BlockParser.Continue(node, reader, pc)
}
