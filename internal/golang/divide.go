package golang

import (
	"errors"

	"github.com/odds/odds/explorer"
)

const (
	pieceSize    = 512 // parts of a branch
	fewestPieces = 8
)

// errCostly ends the pieces of a branch once one has come to a limit.
var errCostly = errors.New("a part of the branch is too costly")

// divider returns where the parts of an even branch go, if workers should share them.
func (e *expansion) divider() (*explorer.Successors, bool) {
	out, ok := e.out.(*explorer.Successors)
	return out, ok && !e.forked && !e.image.Owned() && e.end-e.part >= fewestPieces*pieceSize
}

// followPieces is followEven, for a draw that has very many values.
func (e *expansion) followPieces(out *explorer.Successors) {
	own, whole := e.System, e.branching
	var last expansion // of those that the system itself has followed
	count := (whole.end - whole.part + pieceSize - 1) / pieceSize
	err := out.Divide(own, int(count), func(system explorer.System, index int, out *explorer.Successors) error {
		piece := expansion{out: out, branching: whole}
		piece.part += uint64(index) * pieceSize
		piece.end = min(piece.part+pieceSize, whole.end)
		if f, forked := system.(*fork); forked {
			return f.followPiece(&piece, out)
		}
		if system != own { // a fork that something has wrapped
			return errors.ErrUnsupported
		}
		last = piece
		return own.followPiece(&last, out)
	})
	if errors.Is(err, errCostly) {
		e.part, e.costly = last.end, last.costly
	} else {
		e.part, e.fatal = e.end, err
	}
}

func (s *System) followPiece(piece *expansion, out *explorer.Successors) error {
	s.poll(out)
	piece.System = s
	if err := piece.complete(); err != nil || piece.costly == nil {
		return err
	}
	return errCostly
}

func (f *fork) followPiece(piece *expansion, out *explorer.Successors) error {
	f.system.machine.Enter()
	defer f.system.machine.Leave()
	return f.system.followPiece(piece, out)
}
