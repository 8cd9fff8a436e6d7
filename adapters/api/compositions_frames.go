package api

import (
	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/catalog"
	"github.com/turnlog/turnlog/domain/composition"
	"github.com/turnlog/turnlog/domain/revision"
)

// compositionFrame returns the frame that goes with an entry on the stream, or no name if none does.
func compositionFrame(entry domain.Entry) (name string, data any) {
	id, ours := composition.IDOf(entry.Scope)
	if !ours || entry.IsActivity() {
		return "", nil
	}
	changed := func(item int, stamp revision.Stamp) (string, any) {
		return "composition-item-changed", client.ItemChangedFrame{
			CompositionID: id, ItemID: item, ContentRevision: orNull(stamp.Hash), Author: string(stamp.Author), TurnID: orNull(stamp.Turn),
		}
	}
	recorded, _ := catalog.Decode(entry) // What cannot be read has no frame but its own.
	switch e := recorded.Event.(type) {
	case composition.ItemSaved:
		return changed(e.Item, e.Stamp)
	case composition.ItemRemoved:
		return changed(e.Item, e.Stamp)
	case composition.TurnRequested:
		return "composition-turn", client.TurnFrame{CompositionID: id, TurnID: e.Turn, State: aiWorking}
	case composition.TurnFinished:
		return "composition-turn", client.TurnFrame{CompositionID: id, TurnID: e.Turn, State: idle}
	case composition.ChangeSetOffered:
		return "composition-changeset", client.ChangeSetFrame{
			CompositionID: id, TurnID: e.Turn, ChangeSet: client.ChangeSet(composition.ReadChangeSet(string(entry.Body))),
		}
	}
	return "", nil
}
